import calendar
from datetime import date, timedelta


def due_date(issued: str, net_days: int) -> str:
    """Return the ISO date on which an invoice with ISO date `issued` is due.

    The term ends `net_days` (0 or more) days after the last day of the month of issue.
    If that is a Saturday or Sunday, payment is due on the Friday before.
    """
    day = date.fromisoformat(issued)
    month_length = calendar.monthrange(day.year, day.month)[1]
    due = day.replace(day=month_length) + timedelta(days=net_days)
    if due.weekday() > calendar.FRIDAY:
        due -= timedelta(days=due.weekday() - calendar.FRIDAY)
    return due.isoformat()


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec


def turn_the_calendar(issued: str, net_days: int) -> str:
    at = date.fromisoformat(issued).toordinal()
    while date.fromordinal(at + 1).day != 1:
        at += 1
    at += net_days
    while at % 7 in (6, 0):
        at -= 1
    return str(date.fromordinal(at))


def is_a_working_day(result: str, issued: str, net_days: int) -> bool:
    return date.fromisoformat(result).isoweekday() <= 5


SPEC = Spec(
    title="End-of-month due date",
    description="A supplier counts its payment terms from the end of the invoice's month.",
    entry=due_date,
    inputs=st.tuples(st.dates(date(2023, 1, 1), date(2025, 12, 31)).map(str), st.integers(0, 60)),
    examples=[
        (("2024-02-10", 0), "2024-02-29"),
        (("2024-02-10", 3), "2024-03-01"),
        (("2023-12-31", 10), "2024-01-10"),
    ],
    oracle=turn_the_calendar,
    properties=[is_a_working_day],
    names={
        "due_date": ["payment_date", "invoice_deadline"],
        "issued": ["invoice_date", "issued_on"],
        "net_days": ["term_days", "credit_days"],
        "month_length": ["last_day", "days_in_month"],
        "due": ["deadline", "pay_by"],
    },
)
