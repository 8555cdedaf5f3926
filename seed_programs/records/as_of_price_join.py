import bisect


def value_orders(
    prices: list[tuple[int, int]], orders: list[tuple[int, int]], max_age: int
) -> tuple[int, int]:
    """Join each (time, quantity) order to its price, and return (total value, unpriced orders).

    `prices` holds (time, price) rows in any order; of rows with the same time, the last
    listed counts. An order uses the latest price at or before its own time, and is worth
    quantity times price. It is unpriced, and worth nothing, if there is no such price or
    that price is more than `max_age` older than the order. Each list may hold 50,000 rows.
    """
    price_at = dict(prices)
    times = sorted(price_at)
    total = 0
    unpriced = 0
    for placed, quantity in orders:
        slot = bisect.bisect_right(times, placed) - 1
        if slot < 0 or placed - times[slot] > max_age:
            unpriced += 1
        else:
            total += quantity * price_at[times[slot]]
    return total, unpriced


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def scan_for_each(
    prices: list[tuple[int, int]], orders: list[tuple[int, int]], max_age: int
) -> tuple[int, int]:
    total = 0
    unpriced = 0
    for placed, quantity in orders:
        usable: list[int] = []
        for posted, _ in prices:
            if placed - max_age <= posted <= placed:
                bisect.insort(usable, posted)
        if usable:
            total += quantity * dict(prices)[usable[-1]]
        else:
            unpriced += 1
    return total, unpriced


def walk_back(prices: list[Any], orders: list[Any], max_age: int) -> tuple[int, int]:
    worth = [
        [q * p for age in range(max_age + 1) for t, p in prices[::-1] if t == placed - age]
        for placed, q in orders
    ]
    return sum(w[0] for w in worth if w), worth.count([])


def early_orders_are_unpriced(result: tuple[int, int], prices: Any, orders: Any, _: int) -> bool:
    return sum(all(t > placed for t, _ in prices) for placed, _ in orders) <= result[1]


table = st.lists(st.tuples(st.integers(0, 14), st.integers(1, 9)), min_size=1, max_size=6)

SPEC = Spec(
    title="As-of price join",
    description="Orders are valued at the price that was in force when each was placed.",
    entry=value_orders,
    inputs=st.tuples(table, table, st.integers(0, 8)),
    examples=[
        (([(5, 7), (1, 2)], [(4, 3), (5, 1)], 3), (13, 0)),
        (([(2, 4), (2, 6)], [(1, 1), (3, 2), (6, 1)], 3), (12, 2)),
        (([], [(0, 1)], 2), (0, 1)),
    ],
    oracle=walk_back,
    properties=[early_orders_are_unpriced],
    large=[
        (
            "[(2 * i, 3) for i in range(50_000)], [(i, 1) for i in range(50_000)], 0",
            (75_000, 25_000),
        ),
        (
            "[(2 * i, 3) for i in range(50_000)], [(2 * i + 1, 2) for i in range(50_000)], 1",
            (300_000, 0),
        ),
    ],
    naive={value_orders: scan_for_each},
    names={
        "value_orders": ["price_orders", "order_book_value"],
        "prices": ["quotes", "price_rows"],
        "max_age": ["staleness", "valid_for"],
        "unpriced": ["missed", "unmatched"],
        "placed": ["ordered_at", "moment"],
    },
)
