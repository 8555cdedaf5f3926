def storage_rent(moves: list[tuple[int, int]], free_slots: int, rate: int) -> tuple[int, int]:
    """Return (rent in cents, most pallets stored on any night) for a customer.

    Each of `moves` is (day in, day out) of one pallet, in any order. It is stored on the
    nights from day in up to, but not including, day out, which is never earlier. Each night,
    the first `free_slots` pallets cost nothing and the others `rate` each.
    Must handle 50,000 pallets, stored for up to 50,000 nights each.
    """
    change: dict[int, int] = {}
    for day_in, day_out in moves:
        change[day_in] = change.get(day_in, 0) + 1
        change[day_out] = change.get(day_out, 0) - 1
    rent = 0
    stored = 0
    busiest = 0
    previous = min(change, default=0)
    for day in sorted(change):
        if stored > free_slots:
            rent += (stored - free_slots) * (day - previous) * rate
        stored += change[day]
        busiest = max(busiest, stored)
        previous = day
    return rent, busiest


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def count_every_night(moves: list[tuple[int, int]], free_slots: int, rate: int) -> tuple[int, int]:
    by_night: dict[int, int] = {}
    for day_in, day_out in moves:
        for day in range(day_in, day_out):
            by_night[day] = by_night.get(day, 0) + 1
    rent = sum(max(0, stored - free_slots) * rate for stored in by_night.values())
    return rent, max(by_night.values(), default=0)


def rent_only_beyond_free_slots(result: Any, moves: Any, free_slots: int, rate: int) -> bool:
    return bool((result[0] > 0) == (result[1] > free_slots))


SPEC = Spec(
    title="Pallet storage rent",
    description="A contract warehouse charges by the night for pallets beyond an allowance.",
    entry=storage_rent,
    inputs=st.tuples(
        st.lists(
            st.builds(lambda a, n: (a, a + n), st.integers(0, 9), st.integers(0, 7)), max_size=8
        ),
        st.integers(0, 2),
        st.integers(1, 20),
    ),
    examples=[
        (([(1, 5), (3, 8)], 1, 10), (20, 2)),
        (([(2, 4), (0, 2)], 0, 3), (12, 1)),
        (([(4, 4)], 0, 9), (0, 0)),
    ],
    oracle=count_every_night,
    properties=[rent_only_beyond_free_slots],
    large=[
        ("[(i % 100, 50_000) for i in range(50_000)], 0, 1", (2_497_525_000, 50_000)),
        ("[(i % 2, 40_000) for i in range(50_000)], 10_000, 2", (3_199_950_000, 50_000)),
    ],
    naive={storage_rent: count_every_night},
    names={
        "storage_rent": ["warehouse_bill", "pallet_charges"],
        "moves": ["stays", "pallets"],
        "free_slots": ["allowance", "included"],
        "change": ["delta", "net_arrivals"],
        "busiest": ["peak", "most_stored"],
    },
)
