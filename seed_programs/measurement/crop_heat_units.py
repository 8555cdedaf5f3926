def ripening_day(days: list[tuple[int, int]], base: int, needed: int) -> int | None:
    """Return the first day, counted from 1, when total heat reaches `needed`, or None.

    Each day is (low, high) in degrees. Both are first capped at 30. The day's heat is their
    exact mean minus `base`, but never negative. A low below 0 is a frost: that day adds
    nothing and resets the total to zero. `needed` is positive.
    """
    heat = 0.0
    for number, (low, high) in enumerate(days, 1):
        if low < 0:
            heat = 0.0
            continue
        mean = (min(low, 30) + min(high, 30)) / 2
        heat += max(mean - base, 0)
        if heat >= needed:
            return number
    return None


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def try_every_spell(days: list[tuple[int, int]], base: int, needed: int) -> int | None:
    doubled = [max(0, min(a + b, a + 30, 60) - 2 * base) for a, b in days]
    ends = [
        j
        for j in range(len(days) + 1)
        for i in range(j)
        if min(days[i:j])[0] >= 0 and sum(doubled[i:j]) >= 2 * needed
    ]
    return min(ends, default=None)


def never_on_a_frost(day: int | None, days: Any, base: int, needed: int) -> bool:
    return day is None or days[day - 1][0] >= 0


weather = st.builds(
    lambda a, b: (a, a + b),
    st.sampled_from([-2, -1, 0, 5, 8, 11, 14, 19, 24, 30, 31, 33]),
    st.integers(0, 16),
)

SPEC = Spec(
    title="Crop heat units",
    description="A field station forecasts ripening from daily temperature extremes.",
    entry=ripening_day,
    inputs=st.tuples(
        st.lists(weather, min_size=3, max_size=9), st.integers(4, 14), st.integers(1, 50)
    ),
    examples=[
        (([(10, 20), (20, 36)], 10, 20), 2),
        (([(10, 20), (-1, 20), (10, 20)], 10, 6), None),
        (([(0, 4), (10, 13), (10, 11)], 10, 2), 3),
    ],
    oracle=try_every_spell,
    properties=[never_on_a_frost],
    names={
        "ripening_day": ["harvest_day", "maturity_day"],
        "days": ["extremes", "records"],
        "needed": ["target", "required"],
        "heat": ["accumulated", "units"],
        "mean": ["average", "midpoint"],
    },
)
