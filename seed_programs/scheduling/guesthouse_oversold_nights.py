from itertools import accumulate


def oversold_nights(rooms: list[int], stays: list[tuple[int, int]]) -> dict[int, int]:
    """Map each oversold night to the number of rooms lacking on it.

    `rooms` gives the rooms on offer for nights 0, 1, and so on. A stay (arrival, nights)
    takes one room for at least one night. Stays may lie partly or wholly after the last
    listed night; those nights are ignored.
    """
    horizon = len(rooms)
    changes = [0] * (horizon + 1)
    for arrival, duration in stays:
        changes[min(arrival, horizon)] += 1
        changes[min(arrival + duration, horizon)] -= 1
    taken = list(accumulate(changes))
    return {n: taken[n] - offer for n, offer in enumerate(rooms) if taken[n] > offer}


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def walk_the_corridor(rooms: list[int], stays: list[tuple[int, int]]) -> dict[int, int]:
    stranded = {n: [s for s in stays if s[0] <= n < sum(s)][r:] for n, r in enumerate(rooms)}
    return {n: len(guests) for n, guests in stranded.items() if guests}


def shortages_are_positive(result: dict[int, int], rooms: Any, stays: Any) -> bool:
    return all(0 < lack <= len(stays) for lack in result.values())


SPEC = Spec(
    title="Oversold nights",
    description="A guest house checks its reservations against the rooms it has on each night.",
    entry=oversold_nights,
    inputs=st.tuples(
        st.lists(st.integers(0, 2), min_size=2, max_size=7),
        st.lists(st.tuples(st.integers(0, 5), st.integers(1, 4)), min_size=2, max_size=8),
    ),
    examples=[
        (([1, 1, 1], [(0, 2), (1, 2)]), {1: 1}),
        (([1, 0], [(1, 5), (1, 1), (4, 1)]), {1: 2}),
        (([1, 1], [(0, 1), (1, 1)]), {}),
    ],
    oracle=walk_the_corridor,
    properties=[shortages_are_positive],
    names={
        "oversold_nights": ["room_shortages", "overbooked_nights"],
        "stays": ["reservations", "bookings"],
        "horizon": ["night_count", "known_nights"],
        "changes": ["deltas", "movements"],
        "taken": ["occupied", "demand"],
    },
)
