ZONE_FLOORS = (60, 70, 80, 90)


def top_rate(age: int) -> int:
    """Return the estimated top heart rate in beats a minute: 220 less the `age`."""
    return 220 - age


def zone_of(rate: int, top: int) -> int:
    """Return the zone of `rate`, from 0 to 4.

    Zones 1, 2, 3 and 4 begin at exactly 60, 70, 80 and 90 percent of `top`.
    """
    return sum(rate * 100 >= top * floor for floor in ZONE_FLOORS)


def minutes_by_zone(intervals: list[tuple[int, int]], age: int) -> list[int]:
    """Return the minutes that a runner of `age` spent in each zone, from 0 to 4.

    An interval is (heart rate, minutes). A rate more than 10 beats above the runner's
    `top_rate` is a sensor fault, and its interval is left out.
    """
    top = top_rate(age)
    totals = [0] * (len(ZONE_FLOORS) + 1)
    for rate, minutes in intervals:
        if rate <= top + 10:
            totals[zone_of(rate, top)] += minutes
    return totals


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def by_tenths(intervals: list[tuple[int, int]], age: int) -> list[int]:
    tenths = [(10 * rate // (220 - age), time) for rate, time in intervals if rate + age < 231]
    return [sum(time for tenth, time in tenths if min(9, max(5, tenth)) == k) for k in range(5, 10)]


rates = st.integers(80, 215) | st.sampled_from([108, 120, 126, 140, 144, 160, 162, 180, 190, 210])

SPEC = Spec(
    title="Heart rate zones",
    description="A sports watch shows how a workout was spread over five levels of effort.",
    entry=minutes_by_zone,
    inputs=st.tuples(
        st.lists(st.tuples(rates, st.integers(1, 20)), max_size=6),
        st.sampled_from([20, 40]) | st.integers(16, 70),
    ),
    examples=[
        (([(100, 5), (150, 20), (185, 2)], 20), [5, 0, 20, 0, 2]),
        (([(190, 3), (191, 4)], 40), [0, 0, 0, 0, 3]),
        (([(130, 10), (144, 6), (110, 4)], 40), [0, 4, 10, 6, 0]),
    ],
    oracle=by_tenths,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="medium",
        flaws=[Flaw("comparison_error", "100 >= top", "100 > top")],
    ),
)
