def ready_day(day: int, effort: int, closed: list[int]) -> int:
    """Return the day on which a repair of `effort` hours, begun on `day`, is finished.

    Day 0 is a Monday. The workshop works 8 hours on weekdays, 4 on Saturdays, and none on
    Sundays or on the days in `closed`. `effort` is positive.
    """
    weekday = day % 7
    if weekday == 6 or day in closed:
        return ready_day(day + 1, effort, closed)
    available = 4 if weekday == 5 else 8
    if effort <= available:
        return day
    return ready_day(day + 1, effort - available, closed)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def list_every_hour(day: int, effort: int, closed: list[int]) -> int:
    week = [8, 8, 8, 8, 8, 4, 0]
    timeline = [d for d in range(day, day + 40) if d not in closed for _ in range(week[d % 7])]
    return timeline[effort - 1]


def ends_on_an_open_day(result: int, day: int, effort: int, closed: list[int]) -> bool:
    return result >= day and result % 7 != 6 and result not in closed


SPEC = Spec(
    title="Repair completion day",
    description="A bicycle workshop tells a customer on which day a repair will be done.",
    entry=ready_day,
    inputs=st.tuples(
        st.integers(0, 13), st.integers(1, 45), st.lists(st.integers(0, 16), max_size=4)
    ),
    examples=[((0, 8, []), 0), ((4, 13, []), 7), ((1, 9, [2, 3]), 4), ((6, 1, [7]), 8)],
    oracle=list_every_hour,
    properties=[ends_on_an_open_day],
    names={
        "ready_day": ["completion_day", "finish_day"],
        "effort": ["hours_needed", "workload"],
        "closed": ["holidays", "days_off"],
        "weekday": ["day_of_week", "dow"],
        "available": ["open_hours", "capacity"],
    },
)
