from functools import cache


def net_demand(orders: list[int], stock: int) -> list[int]:
    """Return the weekly `orders` left to brew once the opening `stock` has met the earliest."""
    remaining = []
    for ordered in orders:
        served = min(stock, ordered)
        stock -= served
        remaining.append(ordered - served)
    return remaining


def batch_cost(weeks: list[int], setup: int, tank: int) -> int | None:
    """Return the cost of brewing, in the first of `weeks`, the kegs for all of them.

    That is `setup`, plus 2 per keg for each week that it waits. Return None if more than
    `tank` kegs are needed.
    """
    if sum(weeks) > tank:
        return None
    return setup + sum(2 * wait * kegs for wait, kegs in enumerate(weeks))


def brewing_cost(orders: list[int], stock: int, setup: int, tank: int) -> int:
    """Return the lowest cost of brewing the `net_demand`.

    A batch covers the whole net demand of 1 to 4 consecutive weeks, at its `batch_cost`.
    Weeks without net demand need no batch, and opening stock is stored for free.
    Raise ValueError if one week's net demand exceeds `tank`. Must handle 100 weeks.
    """
    demand = net_demand(orders, stock)
    if any(kegs > tank for kegs in demand):
        raise ValueError("one week needs more than a full tank")

    @cache
    def cheapest(week: int) -> int:
        """Return the lowest cost of covering `week` and all later ones."""
        if week == len(demand):
            return 0
        if demand[week] == 0:
            return cheapest(week + 1)
        totals = []
        for end in range(week + 1, min(week + 4, len(demand)) + 1):
            cost = batch_cost(demand[week:end], setup, tank)
            if cost is not None:
                totals.append(cost + cheapest(end))
        return min(totals)

    return cheapest(0)


# ---- spec ----
import itertools

from hypothesis import strategies as st

from buglab.spec import Spec


def every_brew_calendar(orders: list[int], stock: int, setup: int, tank: int) -> int:
    kegs = [week for week, count in enumerate(orders) for _ in range(count)][stock:]
    costs = []
    for flags in itertools.product([False, True], repeat=len(orders)):
        brews = list(itertools.compress(range(len(orders)), flags))
        made = [max((b for b in brews if b <= week), default=-9) for week in kegs]
        waits = [week - brew for week, brew in zip(kegs, made, strict=True)]
        if all(wait < 4 for wait in waits) and all(made.count(b) <= tank for b in brews):
            costs.append(setup * len(brews) + 2 * sum(waits))
    if not costs:
        raise ValueError
    return min(costs)


def forward_search(orders: list[int], stock: int, setup: int, tank: int) -> int:
    demand = net_demand(orders, stock)
    if any(kegs > tank for kegs in demand):
        raise ValueError("one week needs more than a full tank")

    @cache
    def price(week: int, end: int) -> int | None:
        """Return the cost of one batch for `week` up to, but without, `end`."""
        return batch_cost(demand[week:end], setup, tank)

    def cheapest(week: int) -> int:
        """Return the lowest cost of covering `week` and all later ones."""
        if week == len(demand):
            return 0
        if demand[week] == 0:
            return cheapest(week + 1)
        totals = []
        for end in range(week + 1, min(week + 4, len(demand)) + 1):
            cost = price(week, end)
            if cost is not None:
                totals.append(cost + cheapest(end))
        return min(totals)

    return cheapest(0)


def no_dearer_than_weekly_brews(
    result: int, orders: list[int], stock: int, setup: int, tank: int
) -> bool:
    return 0 <= result <= setup * len(orders)


SPEC = Spec(
    title="Brewing batches",
    description="A brewery balances the cost of starting a batch against that of storing kegs.",
    entry=brewing_cost,
    inputs=st.tuples(
        st.lists(st.sampled_from([1, 2, 0, 1, 3, 5, 6]), min_size=1, max_size=7),
        st.integers(0, 4),
        st.integers(3, 40),
        st.integers(5, 14),
    ),
    examples=[
        (([3, 2, 1], 0, 10, 9), 18),
        (([3, 2, 1], 4, 10, 9), 12),
        (([1, 0, 0, 0, 1], 0, 30, 9), 60),
        (([8], 1, 10, 6), ValueError),
        (([], 2, 10, 6), 0),
    ],
    oracle=every_brew_calendar,
    properties=[no_dearer_than_weekly_brews],
    large=[("[2] * 90, 0, 30, 6", 1260), ("[1] * 100, 0, 40, 9", 1300)],
    naive={brewing_cost: forward_search},
    names={
        "brewing_cost": ["production_cost", "cheapest_brewing"],
        "net_demand": ["uncovered", "after_stock"],
        "setup": ["start_fee", "fixed_cost"],
        "served": ["covered", "from_stock"],
        "remaining": ["outstanding", "to_brew"],
    },
)
