from collections.abc import Iterator


def parse_quantity(text: str) -> int:
    """Return the units meant by "N", or by "CxN" for C cases of N units.

    The "x" may be in either letter case. Raise ValueError unless there are one or two parts,
    each a positive whole number.
    """
    factors = text.lower().split("x")
    if len(factors) > 2:
        raise ValueError("too many factors")
    units = 1
    for factor in factors:
        if int(factor) <= 0:
            raise ValueError("a quantity must be positive")
        units *= int(factor)
    return units


def read_docket(lines: list[str]) -> Iterator[tuple[int, str, int | None]]:
    """Yield (line number from 1, sku in upper case, units) for each line that is not blank.

    A line is a sku and a quantity, separated by spaces. The units are None if the line does
    not have exactly these two words, or if its quantity is invalid.
    """
    for number, line in enumerate(lines, start=1):
        words = line.split()
        if not words:
            continue
        try:
            units = parse_quantity(words[1]) if len(words) == 2 else None
        except ValueError:
            units = None
        yield number, words[0].upper(), units


def receive_goods(
    ordered: dict[str, int], lines: list[str]
) -> tuple[dict[str, int], list[tuple[int, str]]]:
    """Return (units still outstanding by sku, rejected lines as (line number, reason)).

    `ordered` maps upper-case skus to positive units. Lines are taken in turn, and each is
    accepted or rejected whole. The reason is the first that applies: "unreadable" without
    valid units, "unordered" for an unknown sku, and "excess" if the sku's accepted total would
    pass its order by more than 10%. Skus delivered in full are left out of the outstanding.
    """
    accepted = dict.fromkeys(ordered, 0)
    rejected = []
    for number, sku, units in read_docket(lines):
        if units is None:
            rejected.append((number, "unreadable"))
        elif sku not in ordered:
            rejected.append((number, "unordered"))
        elif (accepted[sku] + units) * 10 > ordered[sku] * 11:
            rejected.append((number, "excess"))
        else:
            accepted[sku] += units
    awaited = {sku: ordered[sku] - got for sku, got in accepted.items() if got < ordered[sku]}
    return awaited, rejected


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def match_a_pattern(ordered: dict[str, int], lines: list[str]) -> Any:
    import re

    left = dict(ordered)
    refusals = []
    for i, row in enumerate(lines):
        found = re.fullmatch(r" *(\S+) +(?:([1-9]\d*)X)?([1-9]\d*) *", row.upper())
        if found is None:
            refusals += [(i + 1, "unreadable")] * bool(row.strip())
            continue
        code, n = found[1], int(found[2] or 1) * int(found[3])
        if code in left and n <= left[code] + ordered[code] // 10:
            left[code] -= n
        else:
            refusals.append((i + 1, "excess" if code in left else "unordered"))
    return {code: n for code, n in left.items() if n > 0}, refusals


def outstanding_within_order(result: Any, ordered: dict[str, int], lines: Any) -> bool:
    return all(0 < n <= ordered[code] for code, n in result[0].items())


a_quantity = st.one_of(
    st.integers(1, 12).map(str),
    st.sampled_from(["2x3", "2X5", "1x11", "3x4", "11x2"]),
    st.sampled_from(["1", "10", "11", "0", "-2", "2x0", "1x2x2", "x3", "ten", "", "2 3"]),
)
a_line = st.builds("{} {}".format, st.sampled_from("AaBbc"), a_quantity)

SPEC = Spec(
    title="Goods-in docket",
    description="A loading bay checks the typed lines of a delivery docket against the order.",
    entry=receive_goods,
    inputs=st.tuples(
        st.fixed_dictionaries({"A": st.sampled_from([10, 11, 20]), "B": st.integers(1, 22)}),
        st.builds(
            lambda a, gap, b: a + gap + b,
            st.lists(a_line, max_size=3),
            st.sampled_from([[], [""], [" "]]),
            st.lists(a_line, min_size=1, max_size=4),
        ),
    ),
    examples=[
        (({"A": 10, "B": 4}, ["a 2X5", "A 1", "A 1"]), ({"B": 4}, [(3, "excess")])),
        (({"A": 10}, ["", "c 0", "c 2", "A 3"]), ({"A": 7}, [(2, "unreadable"), (3, "unordered")])),
        (({"A": 5}, ["A 1x2x2", "A"]), ({"A": 5}, [(1, "unreadable"), (2, "unreadable")])),
    ],
    oracle=match_a_pattern,
    properties=[outstanding_within_order],
    names={
        "receive_goods": ["check_delivery", "book_in_docket"],
        "parse_quantity": ["units_from_text", "read_quantity"],
        "factors": ["pieces", "multipliers"],
        "words": ["fields", "tokens"],
        "rejected": ["refused", "bad_lines"],
        "accepted": ["received", "booked"],
    },
)
