from collections import deque


def meter_calls(calls: list[tuple[int, int]], window: int, allowance: int) -> tuple[int, int]:
    """Return how many `calls` are refused, and the highest usage that is ever reached.

    A call is (second, cost), with a positive cost, and calls come in time order. The usage
    at any moment is the cost of the accepted calls that are less than `window` seconds old
    (`window` is positive). A call is accepted if the usage, with its cost added, is at most
    `allowance`. A refused call adds nothing. With no accepted call the highest usage is 0.

    There may be 50,000 calls, all within one window, so the time taken must be about linear.
    """
    recent: deque[tuple[int, int]] = deque()
    usage = 0
    peak = 0
    refused = 0
    for second, cost in calls:
        while recent and second - recent[0][0] >= window:
            usage -= recent.popleft()[1]
        if usage + cost > allowance:
            refused += 1
        else:
            recent.append((second, cost))
            usage += cost
            peak = max(peak, usage)
    return refused, peak


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def add_up_each_time(calls: list[tuple[int, int]], window: int, allowance: int) -> tuple[int, int]:
    recent: deque[tuple[int, int]] = deque()
    peak = 0
    for second, cost in calls:
        usage = cost
        for earlier, spent in recent:
            if second - earlier < window:
                usage += spent
        if usage <= allowance:
            recent.append((second, cost))
            peak = max(peak, usage)
    return len(calls) - len(recent), peak


def paint_the_seconds(calls: list[tuple[int, int]], window: int, allowance: int) -> tuple[int, int]:
    timeline = [0] * 100
    denied = 0
    for at, price in calls:
        if timeline[at] + price > allowance:
            denied += 1
            continue
        for tick in range(at, at + window):
            timeline[tick] += price
    return denied, max(timeline)


def peak_is_allowed(result: tuple[int, int], calls: Any, window: int, allowance: int) -> bool:
    return result[0] <= len(calls) and result[1] <= allowance


SPEC = Spec(
    title="Rolling API allowance",
    description="An API gateway meters weighted calls against an allowance over a rolling window.",
    entry=meter_calls,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(0, 15), st.integers(1, 5)), min_size=2, max_size=10).map(
            lambda rows: sorted(rows, key=lambda row: row[0])
        ),
        st.integers(1, 7),
        st.integers(2, 11),
    ),
    examples=[
        (([(0, 3), (1, 3), (2, 2)], 5, 5), (1, 5)),
        (([(0, 4), (3, 4)], 3, 5), (0, 4)),
        (([(1, 9)], 3, 5), (1, 0)),
    ],
    oracle=paint_the_seconds,
    properties=[peak_is_allowed],
    large=[
        ("[(i, 1) for i in range(50_000)], 60_000, 49_000", (1000, 49_000)),
        ("[(i, 2) for i in range(50_000)], 40_000, 90_000", (0, 80_000)),
    ],
    naive={meter_calls: add_up_each_time},
    names={
        "meter_calls": ["apply_allowance", "throttle_report"],
        "allowance": ["budget", "quota"],
        "recent": ["live", "in_window"],
        "usage": ["load", "consumed"],
        "peak": ["highest", "high_water"],
        "refused": ["rejected", "throttled"],
    },
)
