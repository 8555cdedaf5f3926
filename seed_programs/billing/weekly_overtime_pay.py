def weekly_pay(daily_hours: list[int], rate: int) -> int:
    """Return a week's pay in cents, rounded down once at the end.

    Hours beyond 8 in a day are overtime. Of the other hours, those beyond 40 in the week
    are overtime too. Regular hours earn `rate` cents each, overtime 150% of that.
    """
    regular = 0
    overtime = 0
    for worked in daily_hours:
        plain = min(worked, 8, 40 - regular)
        regular += plain
        overtime += worked - plain
    return regular * rate + overtime * rate * 150 // 100


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def hour_by_hour(daily_hours: list[int], rate: int) -> int:
    early = [hour for day in daily_hours for hour in range(day) if hour < 8]
    count = len(early[:40])
    return rate * sum(100 if hour < count else 150 for hour in range(sum(daily_hours))) // 100


def never_below_the_rate(result: int, daily_hours: list[int], rate: int) -> bool:
    return result >= sum(daily_hours) * rate


SPEC = Spec(
    title="Weekly overtime pay",
    description="Payroll applies a daily and a weekly overtime rule, and counts no hour twice.",
    entry=weekly_pay,
    inputs=st.tuples(
        st.lists(st.integers(0, 12), max_size=7)
        | st.lists(st.integers(6, 12), min_size=5, max_size=7),
        st.integers(1, 60),
    ),
    examples=[(([10], 10), 110), (([8, 8, 8, 8, 8, 4], 10), 460), (([9], 3), 28), (([], 10), 0)],
    oracle=hour_by_hour,
    properties=[never_below_the_rate],
    names={
        "weekly_pay": ["week_wages", "gross_for_week"],
        "daily_hours": ["timesheet", "hours_by_day"],
        "rate": ["hourly_rate", "wage"],
        "worked": ["shift", "clocked"],
        "plain": ["ordinary", "straight_time"],
    },
    variants=[
        Variant(replace={"150": "175"}, examples=[(([10], 10), 115), (([9], 3), 29)]),
        Variant(
            replace={"beyond 40": "beyond 38", "40 - regular": "38 - regular", "[:40]": "[:38]"},
            examples=[(([10], 10), 110), (([8, 8, 8, 8, 8], 10), 410)],
        ),
    ],
)
