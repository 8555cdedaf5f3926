"""The optional packages that the `extras` tests need."""

import importlib

import pytest


@pytest.fixture(scope="session")
def import_extra(pytestconfig):
    """A run that asks for `-m extras` fails without the package, since a skip would look green."""
    is_asked_for = "extras" in pytestconfig.getoption("markexpr")
    return importlib.import_module if is_asked_for else pytest.importorskip
