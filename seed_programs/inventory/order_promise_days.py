from bisect import bisect_left
from itertools import accumulate


def promise_days(receipts: list[int], orders: list[int]) -> list[int]:
    """Return the first day on which each order can ship whole, or -1 if it never can.

    `receipts` gives the units arriving on day 0, 1 and so on; they can ship that day.
    `orders` (positive sizes) claim units in turn, except that one which can never ship
    claims none.
    """
    supply = list(accumulate(receipts))
    claimed = 0
    days = []
    for size in orders:
        day = bisect_left(supply, claimed + size)
        if day == len(supply):
            days.append(-1)
        else:
            claimed += size
            days.append(day)
    return days


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def label_every_unit(receipts: list[int], orders: list[int]) -> list[int]:
    units = [when for when, count in enumerate(receipts) for _ in range(count)]
    answer = []
    for count in orders:
        answer.append(units[count - 1] if count <= len(units) else -1)
        if count <= len(units):
            del units[:count]
    return answer


def promises_keep_their_turn(result: list[int], receipts: Any, orders: Any) -> bool:
    made = [when for when in result if when >= 0]
    return made == sorted(made) and len(result) == len(orders)


SPEC = Spec(
    title="Order promise days",
    description="A wholesaler promises shipping days against the deliveries that it expects.",
    entry=promise_days,
    inputs=st.tuples(
        st.lists(st.integers(0, 8), min_size=1, max_size=8),
        st.lists(st.integers(1, 9), min_size=1, max_size=6),
    ),
    examples=[(([3, 0, 4], [3, 1]), [0, 2]), (([2, 2], [5, 4, 1]), [-1, 1, -1]), (([], [1]), [-1])],
    oracle=label_every_unit,
    properties=[promises_keep_their_turn],
    names={
        "promise_days": ["ship_days", "earliest_dispatch"],
        "receipts": ["arrivals", "deliveries"],
        "orders": ["order_sizes", "requests"],
        "supply": ["received_by", "cumulative"],
        "claimed": ["committed", "allocated"],
    },
)
