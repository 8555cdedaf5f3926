from collections.abc import Iterator


def billed_seats(seats: int, changes: list[tuple[int, int]], days: int) -> Iterator[int]:
    """Yield the number of seats billed on each of days 1 to `days`.

    The customer starts with `seats`. A change (day, new count) applies from that day on;
    `changes` are in any order, and of those on one day only the last listed counts. Billing
    lags behind reductions: a day is billed at the highest count of that day and the two
    before it, where days before day 1 have the starting count.
    """
    count_from = dict(changes)
    history = [seats]
    for day in range(1, days + 1):
        history.append(count_from.get(day, history[-1]))
        yield max(history[-3:])


def seat_invoice(seats: int, changes: list[tuple[int, int]], days: int, price: int) -> int:
    """Return the cents due for a period of `days` days (at least 1).

    One seat is free on every day. Each further billed seat costs `price` for the whole
    period, in proportion to its days. Round the total once, halves up.
    """
    seat_days = sum(max(0, count - 1) for count in billed_seats(seats, changes, days))
    return (2 * seat_days * price + days) // (2 * days)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def look_up_each_day(seats: int, changes: list[tuple[int, int]], days: int, price: int) -> int:
    def held(when: int) -> int:
        past = [(d, i, n) for i, (d, n) in enumerate(changes) if d <= when]
        return max(past)[2] if past else seats

    units = sum(max(1, held(d + 1), held(d), held(d - 1)) - 1 for d in range(days))
    whole, rest = divmod(units * price, days)
    return whole + (rest * 2 >= days)


def at_most_the_peak(result: int, seats: int, changes: Any, days: int, price: int) -> bool:
    return bool(0 <= result <= price * max([seats] + [change[1] for change in changes]))


SPEC = Spec(
    title="Seat licence proration",
    description="A software subscription bills by the seat and day while the team changes size.",
    entry=seat_invoice,
    inputs=st.tuples(
        st.integers(0, 6),
        st.lists(st.tuples(st.integers(1, 8), st.integers(0, 8)), max_size=5),
        st.integers(1, 12),
        st.integers(1, 90),
    ),
    examples=[((3, [], 10, 50), 100), ((1, [(6, 3)], 10, 50), 50), ((2, [(1, 0)], 4, 5), 3)],
    oracle=look_up_each_day,
    properties=[at_most_the_peak],
    names={
        "seat_invoice": ["prorated_charge", "period_charge"],
        "billed_seats": ["daily_seats", "chargeable_counts"],
        "changes": ["adjustments", "resizes"],
        "history": ["counts", "timeline"],
        "seat_days": ["usage", "paid_days"],
    },
)
