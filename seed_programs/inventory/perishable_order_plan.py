from functools import cache


def batch_cost(demand: list[int], fee: int, holding: int) -> int:
    """Return the cost of one delivery that covers `demand`, whose first entry is that day's.

    The delivery costs `fee`, plus `holding` per unit for each night until the unit is used.
    """
    return fee + holding * sum(nights * units for nights, units in enumerate(demand))


def cheapest_plan(demand: list[int], fee: int, holding: int, shelf_life: int) -> int:
    """Return the least total cost of deliveries that meet each day's `demand` on time.

    There is no stock at first. A delivery of any size can come on any morning, and serves at
    most `shelf_life` (1 to 7) days, counting that one. A day without demand needs no stock.
    No cost is negative. Must handle 90 days.
    """

    @cache
    def cost_from(day: int) -> int:
        """Return the least cost of the days from `day` on, starting without stock."""
        if day == len(demand):
            return 0
        if demand[day] == 0:
            return cost_from(day + 1)
        horizon = min(day + shelf_life, len(demand))
        return min(
            batch_cost(demand[day:end], fee, holding) + cost_from(end)
            for end in range(day + 1, horizon + 1)
        )

    return cost_from(0)


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec


def try_every_plan(demand: list[int], fee: int, holding: int, shelf_life: int) -> int:
    @cache
    def delivery(day: int, end: int) -> int:
        """Return the cost of covering the days from `day` up to `end`, which is excluded."""
        return batch_cost(demand[day:end], fee, holding) if any(demand[day:end]) else 0

    totals = []
    plans = [(0, 0)]
    while plans:
        day, spent = plans.pop()
        if day == len(demand):
            totals.append(spent)
        for end in range(day + 1, min(day + shelf_life, len(demand)) + 1):
            plans.append((end, spent + delivery(day, end)))
    return min(totals)


def every_set_of_days(demand: list[int], fee: int, holding: int, shelf_life: int) -> int:
    costs = []
    for mask in range(2 ** len(demand)):
        age, cost = shelf_life, 0
        for i, n in enumerate(demand):
            age = 0 if mask >> i & 1 else age + 1
            if n and age >= shelf_life:
                break
            cost += age * n * holding + (0 if age else fee)
        else:
            costs.append(cost)
    return min(costs)


def beats_daily_deliveries(
    result: int, demand: list[int], fee: int, holding: int, shelf_life: int
) -> bool:
    return result <= fee * sum(n > 0 for n in demand)


SPEC = Spec(
    title="Ordering perishables",
    description="A kitchen weighs delivery fees against the cost of keeping food that expires.",
    entry=cheapest_plan,
    inputs=st.tuples(
        st.lists(st.integers(0, 6), min_size=1, max_size=7),
        st.integers(3, 30),
        st.integers(0, 3),
        st.integers(1, 4),
    ),
    examples=[
        (([2, 3, 1], 10, 1, 3), 15),
        (([2, 3, 1], 10, 1, 2), 21),
        (([0, 4, 0], 10, 2, 1), 10),
        (([], 10, 1, 2), 0),
    ],
    oracle=every_set_of_days,
    properties=[beats_daily_deliveries],
    textbook=True,
    large=[("[1] * 90, 10, 1, 3", 390), ("[2] * 80, 9, 1, 4", 401)],
    naive={cheapest_plan: try_every_plan},
    names={
        "cheapest_plan": ["least_supply_cost", "best_plan_cost"],
        "batch_cost": ["delivery_cost", "drop_cost"],
        "demand": ["usage", "daily_needs"],
        "holding": ["storage_rate", "night_cost"],
        "shelf_life": ["fresh_days", "max_days"],
    },
)
