import calendar


def meeting_date(year: int, month: int, weekday: int, nth: int, blocked: list[int]) -> int:
    """Return the day of the month on which a committee meets.

    It meets on the `nth` (from 1) `weekday` (Monday is 0) of the month, or on the last one
    if there are fewer. While that day is in `blocked`, the meeting moves a week earlier.
    Raise ValueError if that leaves the month.
    """
    opening, length = calendar.monthrange(year, month)
    dates = range(1 + (weekday - opening) % 7, length + 1, 7)
    usable = [number for number in dates[:nth] if number not in blocked]
    if not usable:
        raise ValueError("no date left in the month")
    return usable[-1]


# ---- spec ----
import datetime
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def leaf_through(year: int, month: int, weekday: int, nth: int, blocked: list[int]) -> int:
    page = datetime.date(year, month, 1)
    found = 0
    while page.month == month and nth:
        if page.weekday() == weekday:
            found, nth = page.day, nth - 1
        page += datetime.timedelta(1)
    while found in blocked:
        found -= 7
    if found < 1:
        raise ValueError
    return found


def falls_on_the_weekday(result: int, year: int, month: int, weekday: int, *_: Any) -> bool:
    return datetime.date(year, month, result).weekday() == weekday


SPEC = Spec(
    title="Committee meeting date",
    description="Finds the date of a monthly meeting such as 'the third Tuesday'.",
    entry=meeting_date,
    inputs=st.tuples(
        st.integers(2020, 2028),
        st.integers(1, 12),
        st.integers(0, 6),
        st.integers(1, 5),
        st.lists(st.integers(1, 31), min_size=1, max_size=9, unique=True),
    ),
    examples=[
        ((2024, 1, 1, 3, []), 16),
        ((2024, 1, 4, 5, []), 26),
        ((2024, 1, 0, 3, [15, 8]), 1),
        ((2024, 1, 2, 1, [3]), ValueError),
    ],
    oracle=leaf_through,
    properties=[falls_on_the_weekday],
    names={
        "meeting_date": ["meeting_day", "sitting_date"],
        "nth": ["ordinal", "occurrence"],
        "blocked": ["unavailable", "holidays"],
        "opening": ["first_weekday", "starts_on"],
        "usable": ["free_dates", "options"],
        "length": ["month_days", "last_day"],
    },
)
