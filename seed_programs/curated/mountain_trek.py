import math


def leg_minutes(metres: int, climb: int) -> int:
    """Return the minutes needed to walk `metres` while gaining `climb` metres of height.

    Allow a minute per started 80 metres walked. Going up, add a minute per full 10 metres
    climbed. Going down, when `climb` is negative, add a minute per full 30 metres lost.
    """
    minutes = math.ceil(metres / 80)
    if climb >= 0:
        return minutes + climb // 10
    return minutes + abs(climb) // 30


def route_minutes(huts: list[tuple[int, int]]) -> list[int]:
    """Return the minutes for each leg between neighbouring `huts`, in order."""
    legs = []
    for index in range(1, len(huts)):
        start, start_height = huts[index - 1]
        end, end_height = huts[index]
        legs.append(leg_minutes(end - start, end_height - start_height))
    return legs


def trek_days(huts: list[tuple[int, int]], daily_limit: int, rest: int) -> list[int]:
    """Return the minutes that each day of a trek takes.

    A hut is (metres along the trail, height), in trail order. Between two legs on the same
    day the party stops for `rest` minutes, which count towards the day. A leg joins the
    current day if the day then takes at most `daily_limit`, and otherwise starts a new
    one, even if it is over the limit by itself. With under two huts there are no days.
    """
    days: list[int] = []
    for minutes in route_minutes(huts):
        if days and days[-1] + rest + minutes <= daily_limit:
            days[-1] += rest + minutes
        else:
            days.append(minutes)
    return days


# ---- spec ----
from itertools import accumulate, pairwise

from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def longest_stretch_first(huts: list[tuple[int, int]], daily_limit: int, rest: int) -> list[int]:
    legs = [
        len(range(a, b, 80))
        + len(range(low + 10, high + 1, 10))
        + len(range(high + 30, low + 1, 30))
        for (a, low), (b, high) in pairwise(huts)
    ]
    days = []
    while legs:
        totals = [sum(legs[: stops + 1]) + stops * rest for stops in range(len(legs))]
        taken = max(1, sum(total <= daily_limit for total in totals))
        days.append(totals[taken - 1])
        legs = legs[taken:]
    return days


def trail(steps: list[tuple[int, int]]) -> list[tuple[int, int]]:
    marks = accumulate(100 * length for length, _ in steps)
    return [(mark, 1000 + 25 * rise) for mark, (_, rise) in zip(marks, steps, strict=True)]


SPEC = Spec(
    title="Hut-to-hut trek",
    description="A walking guide estimates how long each day of a mountain trek will take.",
    entry=trek_days,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(10, 60), st.integers(0, 20)), min_size=1, max_size=7).map(
            trail
        ),
        st.integers(60, 240),
        st.sampled_from([0, 10, 15, 30]),
    ),
    examples=[
        (([(0, 1000)], 120, 10), []),
        (([(0, 1000), (4000, 1300)], 60, 10), [80]),
        (([(0, 1000), (4000, 1300), (6400, 1000)], 130, 10), [130]),
        (([(0, 1200), (2500, 1200), (8100, 1450)], 100, 15), [32, 95]),
    ],
    oracle=longest_stretch_first,
    curated=Curated(
        task_id="optimize_and_fix",
        difficulty="hard",
        flaws=[
            Flaw("off_by_one", "range(1, len(huts))", "range(1, len(huts) - 1)"),
            Flaw("logic_error", "minutes + abs(climb) // 30", "minutes - climb // 30"),
            Flaw("logic_error", "days[-1] + rest + minutes <=", "days[-1] + minutes <="),
        ],
    ),
)
