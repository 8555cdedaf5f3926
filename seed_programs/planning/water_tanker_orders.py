import math


def tanker_orders(usage: list[int], level: int, reserve: int, tanker: int) -> list[int]:
    """Return how many tankers a campsite orders each morning.

    The cistern starts at `level` and has no upper limit. Each day the site orders the
    fewest tankers, of `tanker` litres each, that leave at least `reserve` after that day's
    `usage`. The supplier never sends just one, so an order of one becomes two.
    """
    orders = []
    for litres in usage:
        shortfall = max(0, reserve + litres - level)
        count = math.ceil(shortfall / tanker)
        if count == 1:
            count = 2
        level += count * tanker - litres
        orders.append(count)
    return orders


# ---- spec ----
import itertools

from hypothesis import strategies as st

from buglab.spec import Spec


def smallest_allowed(usage: list[int], level: int, reserve: int, tanker: int) -> list[int]:
    plan: list[int] = []
    for day in range(len(usage)):
        left = level + sum(plan) * tanker - sum(usage[: day + 1])
        plan.append(next(n for n in itertools.count() if n != 1 and left + n * tanker >= reserve))
    return plan


def no_single_tanker(
    result: list[int], usage: list[int], level: int, reserve: int, tanker: int
) -> bool:
    return 1 not in result and len(result) == len(usage)


SPEC = Spec(
    title="Water deliveries",
    description="A campsite orders water by the tanker, as late as its reserve allows.",
    entry=tanker_orders,
    inputs=st.tuples(
        st.lists(st.integers(0, 25), max_size=7),
        st.integers(0, 30),
        st.integers(0, 10),
        st.integers(2, 8),
    ),
    examples=[(([5, 1, 20], 10, 5, 4), [0, 2, 4]), (([], 3, 5, 4), []), (([12], 0, 0, 4), [3])],
    oracle=smallest_allowed,
    properties=[no_single_tanker],
    names={
        "tanker_orders": ["delivery_plan", "water_orders"],
        "usage": ["demand", "consumption"],
        "level": ["stock", "stored"],
        "shortfall": ["deficit", "missing"],
        "count": ["trucks", "loads"],
    },
)
