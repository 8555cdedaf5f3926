import re


def timeout_seconds(literal: str) -> int:
    """Return the seconds in a duration such as "1h30m5s".

    It is one or more terms, each digits and then h, m or s in either case. Raise
    ValueError for any other text, or unless each unit is smaller than the one before.
    """
    if not re.fullmatch(r"(\d+[hms])+", literal.lower()):
        raise ValueError("not a duration")
    total = 0
    previous = 3
    for digits, unit in re.findall(r"(\d+)(\D)", literal.lower()):
        power = "smh".index(unit)
        if power >= previous:
            raise ValueError("units out of order")
        total += int(digits) * 60**power
        previous = power
    return total


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def peel_units(literal: str) -> int:
    if not literal:
        raise ValueError
    tail, seconds = literal.upper(), 0
    for letter, worth in (("H", 3600), ("M", 60), ("S", 1)):
        if letter in tail:
            amount, tail = tail.split(letter, 1)
            if not amount.isdigit():
                raise ValueError
            seconds += int(amount) * worth
    if tail:
        raise ValueError
    return seconds


def whole_minutes_without_seconds(result: int, literal: str) -> bool:
    return "s" in literal.lower() or result % 60 == 0


def term(letters: str) -> st.SearchStrategy[str]:
    return st.builds("{}{}".format, st.integers(0, 90), st.sampled_from(letters))


ordered = st.tuples(term("hH") | st.just(""), term("mM") | st.just(""), term("sS") | st.just(""))

SPEC = Spec(
    title="Timeout literal",
    description="Reads a timeout written with units in a configuration file.",
    entry=timeout_seconds,
    inputs=st.tuples(
        ordered.map("".join) | st.lists(term("hmsHMSd5"), min_size=1, max_size=2).map("".join)
    ),
    examples=[
        (("1h30m5s",), 5405),
        (("90M",), 5400),
        (("5s1m",), ValueError),
        (("1m1m",), ValueError),
        (("12",), ValueError),
    ],
    oracle=peel_units,
    properties=[whole_minutes_without_seconds],
    names={
        "timeout_seconds": ["parse_timeout", "duration_seconds"],
        "literal": ["setting", "raw"],
        "total": ["elapsed", "result_seconds"],
        "previous": ["last_power", "ceiling"],
        "power": ["rank", "exponent"],
    },
)
