from collections.abc import Iterator


def scan_minutes(pages: int, fragile: bool) -> int:
    """Return the time for a box: a minute per page, or 3 if `fragile`, plus 2 to unpack it."""
    return pages * (3 if fragile else 1) + 2


def day_totals(times: list[int], shift: int) -> Iterator[int]:
    """Yield the minutes worked each day when every day takes as many boxes as fit in `shift`.

    Boxes go in order and are never split. `times` is not empty, and none exceeds `shift`.
    """
    worked = 0
    for minutes in times:
        if worked + minutes > shift:
            yield worked
            worked = 0
        worked += minutes
    yield worked


def shortest_shift(times: list[int], days: int) -> int:
    """Return the shortest shift with which `day_totals` needs at most `days` days."""
    low = max(times)
    high = sum(times)
    while low < high:
        middle = (low + high) // 2
        if len(list(day_totals(times, middle))) <= days:
            high = middle
        else:
            low = middle + 1
    return low


def plan_scanning(boxes: list[tuple[int, bool]], days: int) -> tuple[int, list[int]]:
    """Return the shift to book for scanning (pages, fragile) `boxes`, and its `day_totals`.

    The scanner is booked in blocks of 5 minutes, so the `shortest_shift` is rounded up to a
    multiple of 5. No boxes give (0, []). Raise ValueError if `days` is less than 1, with or
    without boxes. Must handle 300 boxes of a billion pages each.
    """
    if days < 1:
        raise ValueError("at least one day is needed")
    if not boxes:
        return 0, []
    times = [scan_minutes(pages, fragile) for pages, fragile in boxes]
    booked = (shortest_shift(times, days) + 4) // 5 * 5
    return booked, list(day_totals(times, booked))


# ---- spec ----
import itertools
import math
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def every_set_of_cuts(boxes: list[tuple[int, bool]], days: int) -> tuple[int, list[int]]:
    if days <= 0:
        raise ValueError
    marks = [0, *itertools.accumulate(2 + n + 2 * n * fragile for n, fragile in boxes)]
    longest = min(
        max(b - a for a, b in itertools.pairwise([0, *cuts, marks[-1]]))
        for cuts in itertools.combinations_with_replacement(marks, days - 1)
    )
    booked = 5 * math.ceil(longest / 5)
    ends = [0]
    while ends[-1] < marks[-1]:
        ends.append(max(mark for mark in marks if mark <= ends[-1] + booked))
    return booked, [b - a for a, b in itertools.pairwise(ends)]


def count_upwards(times: list[int], days: int) -> int:
    shift = max(times)
    while len(list(day_totals(times, shift))) > days:
        shift += 1
    return shift


def keeps_to_the_booking(result: tuple[int, list[int]], boxes: Any, days: int) -> bool:
    return len(result[1]) <= days and max(result[1], default=0) <= result[0]


SPEC = Spec(
    title="Scanning shifts",
    description="An archive books the shortest daily scanner slot that meets its deadline.",
    entry=plan_scanning,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(1, 14), st.booleans()), max_size=8),
        st.sampled_from([2, 3, 2, 3, 4, 1, 0]),
    ),
    examples=[
        (([(4, False), (2, True), (9, False)], 2), (15, [14, 11])),
        (([(1, False), (3, False)], 2), (5, [3, 5])),
        (([], 3), (0, [])),
        (([(4, True)], 0), ValueError),
    ],
    oracle=every_set_of_cuts,
    properties=[keeps_to_the_booking],
    large=[
        (
            "[(333_333_331, True)] * 300, 3",
            (99_999_999_500, [99_999_999_500, 99_999_999_500, 99_999_999_500]),
        ),
        ("[(999_999_998, False)] * 300, 2", (150_000_000_000, [150_000_000_000, 150_000_000_000])),
    ],
    naive={shortest_shift: count_upwards},
    names={
        "plan_scanning": ["book_scanner", "scanning_plan"],
        "scan_minutes": ["box_minutes", "box_time"],
        "worked": ["used", "filled"],
        "booked": ["slot", "reserved"],
        "boxes": ["cartons", "crates"],
    },
)
