from collections.abc import Iterator


def hour_bill(net: int, price: int) -> int:
    """Return the bill for drawing `net` units from the grid in one hour at `price`.

    A negative `net` is an export, which earns half the price per unit, with the unit rate
    rounded down.
    """
    rate = price if net >= 0 else price // 2
    return net * rate


def moves(charge: int, capacity: int) -> Iterator[tuple[int, int]]:
    """Yield (new charge, extra units drawn) for each thing the battery can do in an hour.

    It can rest, store 2 units by drawing 3, or release 1 or 2 units without loss.
    Its charge must stay between 0 and `capacity`.
    """
    yield charge, 0
    if charge + 2 <= capacity:
        yield charge + 2, 3
    for released in range(1, min(charge, 2) + 1):
        yield charge - released, -released


def advance(bills: dict[int, int], use: int, price: int, capacity: int) -> dict[int, int]:
    """Return the lowest bill for each charge after one more hour, given those before it."""
    after: dict[int, int] = {}
    for charge, bill in bills.items():
        for level, drawn in moves(charge, capacity):
            total = bill + hour_bill(use + drawn, price)
            after[level] = min(total, after.get(level, total))
    return after


def battery_saving(hours: list[tuple[int, int]], capacity: int, initial: int) -> int:
    """Return the most that the battery can save, compared with letting it rest throughout.

    `hours` holds (household use, price); the use is negative when solar panels make a
    surplus, and prices are not negative. The battery starts with `initial` units, at most
    `capacity`, and must end with at least as many.
    """
    bills = {initial: 0}
    baseline = 0
    for use, price in hours:
        bills = advance(bills, use, price, capacity)
        baseline += hour_bill(use, price)
    lowest = min(bill for charge, bill in bills.items() if charge >= initial)
    return baseline - lowest


# ---- spec ----
import itertools
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def every_schedule(hours: list[tuple[int, int]], capacity: int, initial: int) -> int:
    bills = []
    for plan in itertools.product([0, 2, -1, -2], repeat=len(hours)):
        levels = list(itertools.accumulate(plan, initial=initial))
        if min(levels) >= 0 and max(levels) <= capacity and sum(plan) >= 0:
            nets = [
                (use + step + (step > 0), p) for (use, p), step in zip(hours, plan, strict=True)
            ]
            bills.append(sum(max(n * p, n * (p // 2)) for n, p in nets))
    return bills[0] - min(bills)


def never_loses(result: int, hours: Any, capacity: int, initial: int) -> bool:
    return result >= 0


SPEC = Spec(
    title="Home battery",
    description="A household charges a battery when power is cheap and uses it when power is dear.",
    entry=battery_saving,
    inputs=st.builds(
        lambda hours, capacity, initial: (hours, capacity, min(initial, capacity)),
        st.lists(
            st.tuples(st.integers(-3, 4), st.sampled_from([1, 20, 2, 9, 5, 31])),
            min_size=3,
            max_size=5,
        ),
        st.integers(2, 5),
        st.integers(0, 4),
    ),
    examples=[
        (([(0, 2), (2, 10)], 2, 0), 14),
        (([(1, 9), (0, 1)], 2, 2), 10),
        (([(-3, 5), (2, 5)], 4, 0), 4),
        (([(2, 9)], 4, 4), 0),
    ],
    oracle=every_schedule,
    properties=[never_loses],
    names={
        "battery_saving": ["best_saving", "storage_gain"],
        "hour_bill": ["grid_cost", "hourly_charge"],
        "advance": ["next_hour", "step_hour"],
        "baseline": ["idle_bill", "resting_cost"],
        "initial": ["opening", "start_charge"],
    },
)
