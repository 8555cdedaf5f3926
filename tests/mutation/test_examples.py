"""Each built-in mutator does what its examples show."""

from pathlib import Path

import pytest

from buglab.mutation import load_mutators, mutants

MUTATORS = load_mutators(Path(__file__).parents[2] / "mutators")


@pytest.mark.parametrize("mutator", MUTATORS, ids=lambda mutator: mutator.name)
def test_mutator_yields_exactly_its_examples(mutator):
    found = {code: [m.code for m in mutants(code, [mutator])] for code in mutator.examples}
    assert found == mutator.examples
