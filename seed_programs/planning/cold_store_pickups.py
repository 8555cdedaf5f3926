def pickup_cost(arrivals: list[int], van_fee: int) -> int:
    """Return the lowest cost of collecting all samples from a clinic.

    `arrivals[d]` samples come in on day d. A van costs `van_fee` and takes everything that
    has come in, that day's included. A sample costs 1 per night that it waits, and may wait
    two nights at most. Days without waiting samples need no van.
    """
    if not arrivals:
        return 0
    if arrivals[0] == 0:
        return pickup_cost(arrivals[1:], van_fee)
    options = []
    for day in range(min(3, len(arrivals))):
        storage = sum(arrivals[i] * (day - i) for i in range(day))
        options.append(storage + pickup_cost(arrivals[day + 1 :], van_fee))
    return van_fee + min(options)


# ---- spec ----
import itertools

from hypothesis import strategies as st

from buglab.spec import Spec


def every_van_calendar(arrivals: list[int], van_fee: int) -> int:
    costs = []
    for vans in itertools.product([False, True], repeat=len(arrivals)):
        days = [d for d, n in enumerate(arrivals) if n]
        if all(any(vans[d : d + 3]) for d in days):
            costs.append(
                van_fee * sum(vans) + sum(arrivals[d] * vans[d:].index(True) for d in days)
            )
    return min(costs)


def no_dearer_than_daily_vans(result: int, arrivals: list[int], van_fee: int) -> bool:
    return 0 <= result <= van_fee * sum(n > 0 for n in arrivals)


SPEC = Spec(
    title="Sample pickups",
    description="A laboratory weighs the price of a van against that of keeping samples cold.",
    entry=pickup_cost,
    inputs=st.tuples(st.lists(st.integers(0, 5), max_size=7), st.integers(1, 25)),
    examples=[(([1, 2, 3], 10), 14), (([1, 0, 0, 1], 10), 20), (([0, 0], 4), 0), (([5, 1], 3), 6)],
    oracle=every_van_calendar,
    properties=[no_dearer_than_daily_vans],
    names={
        "pickup_cost": ["collection_cost", "cheapest_pickups"],
        "arrivals": ["intake", "received"],
        "van_fee": ["trip_price", "callout"],
        "options": ["candidates", "totals"],
        "storage": ["holding", "cooling"],
    },
)
