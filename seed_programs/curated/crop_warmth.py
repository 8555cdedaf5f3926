from bisect import bisect_left
from itertools import accumulate, chain

CEILING = 30


def day_warmth(low: int, high: int, base: int) -> int:
    """Return one day's growing degrees.

    Both temperatures are first brought into the range from `base` to 30. The answer is
    their mean, rounded down, less `base`.
    """
    low = min(max(low, base), CEILING)
    high = min(max(high, base), CEILING)
    return (low + high) // 2 - base


def running_warmth(weeks: list[list[tuple[int, int]]], base: int) -> list[int]:
    """Return the growing degrees gathered so far at the end of each recorded day."""
    days = chain.from_iterable(weeks)
    return list(accumulate(day_warmth(low, high, base) for low, high in days))


def stage_days(
    weeks: list[list[tuple[int, int]]], base: int, stages: list[tuple[str, int]]
) -> dict[str, int]:
    """Map each stage that the crop reaches to the day on which it does so.

    `weeks` holds each week's recorded days as (low, high) temperatures, and the days are
    numbered from 1 across all weeks. `base` is below 30. A stage is (its own name, degrees),
    and needs that positive number of growing degrees on top of all that the stages before
    it need. It is reached on the first day by whose end at least so many have been gathered.
    """
    gathered = running_warmth(weeks, base)
    reached = {}
    needed = 0
    for name, degrees in stages:
        needed += degrees
        index = bisect_left(gathered, needed)
        if index < len(gathered):
            reached[name] = index + 1
    return reached


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def spend_the_warmth(
    weeks: list[list[tuple[int, int]]], base: int, stages: list[tuple[str, int]]
) -> dict[str, int]:
    reached: dict[str, int] = {}
    store = 0
    for number, day in enumerate((day for week in weeks for day in week), 1):
        store += sum(degree <= t for t in day for degree in range(base + 1, 31)) // 2
        while len(reached) < len(stages) and store >= stages[len(reached)][1]:
            name, degrees = stages[len(reached)]
            store -= degrees
            reached[name] = number
    return reached


weather = st.builds(lambda low, rise: (low, low + rise), st.integers(0, 22), st.integers(2, 16))
crop = st.lists(st.integers(1, 20), min_size=1, max_size=3).map(
    lambda needs: list(zip(["shoot", "leaf", "ear"], needs, strict=False))
)

SPEC = Spec(
    title="Crop growth stages",
    description="An agronomist dates a crop's stages from the warmth that it has had.",
    entry=stage_days,
    inputs=st.tuples(
        st.lists(st.lists(weather, min_size=1, max_size=4), min_size=1, max_size=3),
        st.integers(4, 10),
        crop,
    ),
    examples=[
        (([[(10, 20), (12, 24)]], 10, [("shoot", 5)]), {"shoot": 1}),
        (
            ([[(10, 20)], [(20, 36), (14, 22)]], 10, [("shoot", 8), ("leaf", 14)]),
            {"shoot": 2, "leaf": 3},
        ),
        (([[(8, 12)]], 6, [("shoot", 3), ("leaf", 9)]), {"shoot": 1}),
    ],
    oracle=spend_the_warmth,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="hard",
        flaws=[
            Flaw("import_error", "import accumulate, chain", "import accumulate"),
            Flaw("edge_case", "min(max(low, base), CEILING)", "min(low, CEILING)"),
        ],
    ),
)
