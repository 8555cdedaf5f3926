from itertools import accumulate


def best_direction(legs: list[int], start: int, end: int, dwell: int) -> tuple[str, int]:
    """Return the quicker way round a circle line, "up" or "down", and its minutes.

    `legs[i]` is the time either way between stop i and the next one up; the last leg leads
    to stop 0. Each stop strictly between `start` and `end`, which differ, adds `dwell`.
    A tie goes to "up".
    """
    marks = [0, *accumulate(leg + dwell for leg in legs)]
    lap = marks[-1]
    upward = (marks[end] - marks[start]) % lap
    downward = lap - upward
    if upward <= downward:
        return "up", upward - dwell
    return "down", downward - dwell


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def ride_both_ways(legs: list[int], start: int, end: int, dwell: int) -> tuple[str, int]:
    rides = []
    for label, step in (("up", 1), ("down", -1)):
        stop, times = start, []
        while stop != end:
            times.append(legs[stop if step == 1 else stop - 1])
            stop = (stop + step) % len(legs)
        rides.append((label, sum(times) + dwell * (len(times) - 1)))
    return min(rides, key=lambda ride: ride[1])


def takes_a_leg_at_least(
    result: tuple[str, int], legs: list[int], start: int, end: int, dwell: int
) -> bool:
    return result[1] >= min(legs)


SPEC = Spec(
    title="Circle line",
    description="A journey planner picks the platform for a trip on a circular tram line.",
    entry=best_direction,
    inputs=st.builds(
        lambda legs, stops, dwell: (legs, *[s for s in stops if s < len(legs)][:2], dwell),
        st.lists(st.integers(1, 4), min_size=3, max_size=6),
        st.permutations(range(6)),
        st.integers(0, 2),
    ),
    examples=[
        (([2, 3, 4, 1], 0, 2, 1), ("up", 6)),
        (([2, 3, 4, 1], 0, 3, 1), ("down", 1)),
        (([1, 1, 3], 2, 0, 2), ("up", 3)),
    ],
    oracle=ride_both_ways,
    properties=[takes_a_leg_at_least],
    names={
        "best_direction": ["quicker_way", "pick_platform"],
        "legs": ["run_times", "segments"],
        "dwell": ["halt", "stop_time"],
        "marks": ["offsets", "positions"],
        "lap": ["circuit", "full_loop"],
    },
)
