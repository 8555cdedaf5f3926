import bisect
from collections import Counter


def nearest_pulse(pulses: list[int], stamp: int) -> int:
    """Return the time nearest `stamp` in sorted, non-empty `pulses`; the earlier if tied."""
    after = bisect.bisect_left(pulses, stamp)
    neighbours = pulses[max(after - 1, 0) : after + 1]
    return min(neighbours, key=lambda pulse: abs(pulse - stamp))


def clock_offset(reference: list[int], logged: list[int], reach: int) -> tuple[int, int]:
    """Return (most common offset, its number of votes) of a logger's clock.

    Each time in `logged` votes for itself minus the nearest time in `reference`, unless that is
    more than `reach` away. Between equally common offsets the one nearer zero wins, then the
    negative one. No votes give (0, 0). `reference` is never empty. The lists are in any order,
    are not changed, and may hold 40,000 times each, which must be handled quickly.
    """
    pulses = sorted(reference)
    votes: Counter[int] = Counter()
    for stamp in logged:
        offset = stamp - nearest_pulse(pulses, stamp)
        if abs(offset) <= reach:
            votes[offset] += 1
    winner = min(votes, key=lambda shift: (-votes[shift], abs(shift), shift), default=0)
    return winner, votes[winner]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def compare_every_pulse(pulses: list[int], stamp: int) -> int:
    closest = pulses[-1]
    for pulse in reversed(pulses[: bisect.bisect_left(pulses, stamp) + 1]):
        if abs(pulse - stamp) <= abs(closest - stamp):
            closest = pulse
    return closest


def search_outwards(reference: list[int], logged: list[int], reach: int) -> tuple[int, int]:
    tries = [sign * d for d in range(reach + 1) for sign in (1, -1)]
    cast = [next((d for d in tries if t - d in reference), None) for t in logged]
    top = max((-d for d in tries), key=cast.count)
    return top, cast.count(top)


def stays_in_reach(result: tuple[int, int], reference: Any, logged: Any, reach: int) -> bool:
    return abs(result[0]) <= reach and result[1] <= len(logged)


SPEC = Spec(
    title="Logger clock offset",
    description="A field logger's clock is checked against the pulses of a reference clock.",
    entry=clock_offset,
    inputs=st.tuples(
        st.lists(st.integers(0, 30), min_size=1, max_size=5),
        st.lists(st.integers(0, 30), min_size=2, max_size=10),
        st.integers(1, 7),
    ),
    examples=[
        (([20, 0, 10], [2, 12, 19], 3), (2, 2)),
        (([10], [11, 9], 1), (-1, 1)),
        (([0, 4], [2], 2), (2, 1)),
        (([0], [9], 3), (0, 0)),
    ],
    oracle=search_outwards,
    properties=[stays_in_reach],
    keeps_arguments=True,
    large=[
        ("list(range(0, 400_000, 10)), list(range(3, 400_000, 10)), 4", (3, 40_000)),
        ("list(range(400_000, 0, -10)), list(range(8, 400_000, 10)), 2", (-2, 40_000)),
    ],
    naive={nearest_pulse: compare_every_pulse},
    names={
        "clock_offset": ["estimate_skew", "logger_shift"],
        "logged": ["recorded", "observed"],
        "reach": ["max_gap", "radius"],
        "votes": ["tally", "support"],
        "neighbours": ["candidates", "nearby"],
    },
)
