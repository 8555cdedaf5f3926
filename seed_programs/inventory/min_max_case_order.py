import math


def cases_to_order(on_hand: int, inbound: list[int], low: int, high: int, per_case: int) -> int:
    """Return how many cases of `per_case` units to order.

    The stock position is `on_hand` (negative for backorders) plus all `inbound` units.
    Order nothing if it is above `low`. Otherwise order as many cases as fit without the
    position exceeding `high`, or, if that is more, the fewest that lift it above `low`.
    """
    position = on_hand + sum(inbound)
    if position > low:
        return 0
    fitting = (high - position) // per_case
    needed = math.ceil((low + 1 - position) / per_case)
    return max(fitting, needed)


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec


def add_case_by_case(on_hand: int, inbound: list[int], low: int, high: int, per_case: int) -> int:
    level = sum(inbound, on_hand)
    count = 0
    while level <= low or (count and level + per_case <= high):
        level += per_case
        count += 1
    return count


def ends_above_low(
    result: int, on_hand: int, inbound: list[int], low: int, high: int, per_case: int
) -> bool:
    return on_hand + sum(inbound) + result * per_case > low


SPEC = Spec(
    title="Min-max order in cases",
    description="A store replenishes between a low and a high stock level, in whole cases.",
    entry=cases_to_order,
    inputs=st.tuples(
        st.integers(-10, 15),
        st.lists(st.integers(1, 6), max_size=3),
        st.integers(5, 15),
        st.integers(15, 26),
        st.integers(1, 12),
    ),
    examples=[((3, [2], 5, 20, 6), 2), ((6, [], 5, 20, 6), 0), ((-2, [], 10, 15, 12), 2)],
    oracle=add_case_by_case,
    properties=[ends_above_low],
    names={
        "cases_to_order": ["replenishment_cases", "order_size"],
        "on_hand": ["in_stock", "shelf_units"],
        "inbound": ["open_orders", "arriving"],
        "per_case": ["case_size", "pack_quantity"],
        "fitting": ["room_for", "most_cases"],
    },
)
