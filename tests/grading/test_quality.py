"""Each quality check finds its faults, and nothing else."""

import pytest

from buglab.grading.quality import check_quality
from buglab.sandbox import Code

NESTED = "".join(f"{'    ' * depth}if x > {depth}:\n" for depth in range(1, 6)) + " " * 24 + "x = 1"
FAULTS = [
    ("type consistency", "def f(x):\n    if x:\n        return 1\n    return 'none'"),
    ("type consistency", "def f(x):\n    if x:\n        return x"),
    ("type consistency", "def f(x) -> list[int]:\n    return None"),
    ("type consistency", "def f(x):\n    return x == None"),
    ("naming", "def f(x):\n    sum = x\n    return sum"),
    ("naming", "def f(someValue):\n    return someValue"),
    ("naming", "def F(x):\n    return x"),
    (
        "duplication",
        "def f(x):\n    if x:\n        x += 1  # one\n    else:\n        x+=1\n    return x",
    ),
    ("duplication", "def f(x):\n" + "    x += 1\n    x *= 2\n    x -= 3\n" * 2 + "    return x"),
    ("duplication", "def f(x):\n    return x\ndef f(x):\n    return -x"),
    (
        "error handling",
        "def f(x):\n    try:\n        return 1 / x\n    except Exception:\n        return 0",
    ),
    (
        "error handling",
        "def f(x):\n    with suppress(BaseException):\n        x = 1 / x\n    return x",
    ),
    ("error handling", "def f(x):\n    raise Exception('no')"),
    ("performance", "def f(x):\n    while x:\n        x.pop(0)"),
    ("performance", "def f(x):\n    for y in x:\n        x = x + [y]"),
    ("readability", f"def f(x):\n{NESTED}"),
    ("readability", "def f(x):\n    return x\n    x = 1"),
    ("readability", "def f(x):\n    x = 1; return x"),
    ("readability", f"def f(x):\n    return {'x + ' * 40}x"),
]


def failed(source):
    return {check.name: check.message for check in check_quality(Code(source)) if not check.passed}


@pytest.mark.parametrize(("name", "source"), FAULTS)
def test_a_fault_fails_its_own_check_whatever_is_added(name, source):
    spare = "def spare(y: int) -> int:\n    return y\n"
    padded = f'"""Well documented."""\n# A comment.\n{source}\n\n{spare}'
    for text in (source, padded):
        assert list(failed(text)) == [name]
        assert failed(text)[name].startswith("line ")


@pytest.mark.parametrize(
    "source",
    [
        "def f(x):\n    if x:\n        return x\n    return None",
        "def f(x):\n    if x == 1:\n        return 0\n"
        + "".join(f"    elif x == {n}:\n        return {n}\n" for n in range(2, 9))
        + "    else:\n        raise ValueError",
        "def f(x):\n    try:\n        return int(x)\n    except ValueError:\n        return 0",
        "def f(x):\n    for y in x:\n        yield y\n    return",
        "class Range:\n    min: int\n    def max(self):\n        return self.min",
        "def f(x):\n    return x.pop(0)",
        "def f(x):\n    if x:\n        gap = ' '\n    else:\n        gap = ''\n    return gap",
    ],
)
def test_ordinary_code_passes_all_six(source):
    assert len(check_quality(Code(source))) == 6
    assert failed(source) == {}
