from collections.abc import Iterator
from datetime import date, timedelta


def pattern_dates(opening: date, weekdays: list[int], every: int) -> Iterator[date]:
    """Yield without end, in order, the dates from `opening` on that fit the pattern.

    Weeks start on Monday. The pattern uses the week that contains `opening` and then one
    week in `every` (1 or more). `weekdays` (Monday is 0) is not empty and may be unsorted
    or hold repeats.
    """
    monday = opening - timedelta(days=opening.weekday())
    while True:
        for offset in sorted(set(weekdays)):
            candidate = monday + timedelta(days=offset)
            if candidate >= opening:
                yield candidate
        monday += timedelta(weeks=every)


def actual_date(planned: date, weekdays: list[int], closures: set[date]) -> date | None:
    """Return when the lesson `planned` takes place, or None if it is called off.

    A lesson on one of `closures` moves to the next day. It is called off if that day is
    closed too, is a Saturday or Sunday, or is itself one of the class's `weekdays`.
    """
    if planned not in closures:
        return planned
    fallback = planned + timedelta(days=1)
    if fallback in closures or fallback.weekday() >= 5 or fallback.weekday() in weekdays:
        return None
    return fallback


def course_dates(
    first_day: str, weekdays: list[int], every: int, lessons: int, closed: list[str]
) -> list[str]:
    """Return the dates of a course of `lessons` (1 or more) lessons, in order.

    All dates are ISO text. Lessons follow `pattern_dates` from `first_day`, and the `closed`
    dates move them or call them off as in `actual_date`. A lesson that is called off does not
    count, so the course runs longer. A lesson that was moved has "*" after its date.
    """
    closures = {date.fromisoformat(text) for text in closed}
    upcoming = pattern_dates(date.fromisoformat(first_day), weekdays, every)
    programme: list[str] = []
    while len(programme) < lessons:
        planned = next(upcoming)
        held = actual_date(planned, weekdays, closures)
        if held is not None:
            marker = "" if held == planned else "*"
            programme.append(held.isoformat() + marker)
    return programme


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def scan_the_calendar(
    first_day: str, weekdays: list[int], every: int, lessons: int, closed: list[str]
) -> list[str]:
    zero = date.fromisoformat(first_day).toordinal()

    def regular(n: int) -> bool:
        return (
            n >= zero and (n - 1) % 7 in weekdays and ((n - 1) // 7 - (zero - 1) // 7) % every == 0
        )

    shut = [date.fromisoformat(c).toordinal() for c in closed]
    out = []
    for n in range(zero, zero + 250):
        spare = (n - 1) % 7 in set(range(5)) - set(weekdays)
        if n not in shut and (regular(n) or (spare and n - 1 in shut and regular(n - 1))):
            out.append(str(date.fromordinal(n)) + "*" * spare)
    return out[:lessons]


def full_and_in_order(
    result: list[str], first_day: str, weekdays: Any, every: int, lessons: int, closed: Any
) -> bool:
    return len(result) == lessons and result == sorted(set(result))


def in_april(last: int) -> Any:
    return st.integers(1, last).map(lambda n: f"2024-04-{n:02}")


SPEC = Spec(
    title="Evening class dates",
    description="A college lists the dates of a recurring class, working around closures.",
    entry=course_dates,
    inputs=st.tuples(
        in_april(7),
        st.lists(st.integers(0, 6), min_size=1, max_size=4),
        st.integers(1, 3),
        st.integers(1, 5),
        st.lists(in_april(14), min_size=2, max_size=7, unique=True),
    ),
    examples=[
        (("2024-04-02", [2, 0], 2, 3, []), ["2024-04-03", "2024-04-15", "2024-04-17"]),
        (("2024-04-01", [0], 1, 2, ["2024-04-01"]), ["2024-04-02*", "2024-04-08"]),
        (("2024-04-01", [4], 1, 1, ["2024-04-05"]), ["2024-04-12"]),
    ],
    oracle=scan_the_calendar,
    properties=[full_and_in_order],
    names={
        "course_dates": ["lesson_calendar", "plan_course"],
        "pattern_dates": ["recurrences", "regular_dates"],
        "closures": ["holidays", "shut_days"],
        "fallback": ["day_after", "makeup"],
        "programme": ["timetable", "listing"],
        "every": ["interval", "week_step"],
    },
)
