from bisect import bisect_left


def busiest_window(arrivals: list[int], width: int) -> tuple[int, int] | None:
    """Return (start, count) of the window with the most `arrivals`, or None if there are none.

    A window starts at an arrival time and ends just before start + `width` (positive).
    The earliest wins a tie. `arrivals` is unordered, must not be changed, and may hold
    50,000 times.
    """
    ordered = sorted(arrivals)
    best: tuple[int, int] | None = None
    for index, opening in enumerate(ordered):
        hits = bisect_left(ordered, opening + width) - index
        if best is None or hits > best[1]:
            best = (opening, hits)
    return best


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def recount(arrivals: list[int], width: int) -> tuple[int, int] | None:
    ordered = sorted(arrivals)
    best: tuple[int, int] | None = None
    for opening in ordered:
        hits = 0
        for moment in ordered[bisect_left(ordered, opening) :]:
            if moment < opening + width:
                hits += 1
        if best is None or hits > best[1]:
            best = (opening, hits)
    return best


def try_every_start(arrivals: list[int], width: int) -> tuple[int, int] | None:
    windows = [(s, sum(s <= t < s + width for t in arrivals)) for s in arrivals]
    return max(windows, key=lambda w: (w[1], -w[0]), default=None)


def starts_at_an_arrival(best: Any, arrivals: list[int], width: int) -> bool:
    return not arrivals if best is None else best[0] in arrivals


SPEC = Spec(
    title="Busiest request window",
    description="To choose a rate limit, an operator finds the worst burst in a request log.",
    entry=busiest_window,
    inputs=st.tuples(st.lists(st.integers(0, 25), max_size=10), st.integers(1, 8)),
    examples=[(([9, 1, 8, 4], 3), (8, 2)), (([5, 0], 5), (0, 1)), (([], 2), None)],
    oracle=try_every_start,
    properties=[starts_at_an_arrival],
    keeps_arguments=True,
    large=[
        ("[2 * i for i in range(50_000, 0, -1)], 7", (2, 4)),
        ("list(range(50_000)), 30_000", (0, 30_000)),
    ],
    naive={busiest_window: recount},
    names={
        "busiest_window": ["peak_window", "worst_burst"],
        "arrivals": ["timestamps", "request_times"],
        "width": ["span", "window_length"],
        "ordered": ["timeline", "by_time"],
        "best": ["peak", "leader"],
    },
)
