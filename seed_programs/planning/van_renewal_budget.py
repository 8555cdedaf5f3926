def resale(price: float, age: int) -> float:
    """Return what a van fetches at `age` years: `price`, less 25% a year, compounded."""
    return price * 0.75**age


def fleet_cost(price: int, upkeep: list[int], age: int, years: int) -> float:
    """Return the lowest net cost of running one van for `years` years.

    The van now owned is `age` years old, at most `len(upkeep)`. At the start of any year it
    may be sold for its `resale` value and replaced by a new one, aged 0, at `price`.
    A year begun at age a costs `upkeep[a]`; a van too old to have an entry there must be
    replaced. `upkeep` is not empty. At the end the van is sold, so the cost can be negative.
    """
    spent = {age: 0.0}
    for _ in range(years):
        traded = min(cost - resale(price, old) for old, cost in spent.items())
        following = {1: traded + price + upkeep[0]}
        for old, cost in spent.items():
            if 0 < old < len(upkeep):
                following[old + 1] = cost + upkeep[old]
        spent = following
    return min(cost - resale(price, old) for old, cost in spent.items())


# ---- spec ----
import itertools
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def every_renewal_plan(price: int, upkeep: list[int], age: int, years: int) -> float:
    totals = []
    for plan in itertools.product([False, True], repeat=years):
        old, total = age, Fraction(0)
        for renew in plan:
            if renew or old == len(upkeep):
                total += price - price * Fraction(3, 4) ** old
                old = 0
            total += upkeep[old]
            old += 1
        totals.append(total - price * Fraction(3, 4) ** old)
    return float(min(totals))


def gains_at_most_one_van(result: float, price: int, upkeep: Any, age: int, years: int) -> bool:
    return result >= -price


SPEC = Spec(
    title="Van renewal",
    description="A courier decides in which years to trade in a van whose upkeep changes with age.",
    entry=fleet_cost,
    inputs=st.builds(
        lambda price, upkeep, age, years: (price, upkeep, min(age, len(upkeep)), years),
        st.sampled_from([16, 32, 64, 100]),
        st.lists(st.integers(0, 30), min_size=1, max_size=5),
        st.integers(0, 4),
        st.integers(0, 5),
    ),
    examples=[
        ((16, [1, 2], 1, 1), -7.0),
        ((16, [1, 20], 1, 1), -7.0),
        ((16, [3], 1, 2), 2.0),
        ((64, [5], 0, 0), -64.0),
    ],
    oracle=every_renewal_plan,
    properties=[gains_at_most_one_van],
    names={
        "fleet_cost": ["ownership_cost", "renewal_cost"],
        "resale": ["trade_in", "used_value"],
        "upkeep": ["maintenance", "running_costs"],
        "spent": ["cost_by_age", "outlay"],
        "following": ["next_year", "upcoming"],
    },
)
