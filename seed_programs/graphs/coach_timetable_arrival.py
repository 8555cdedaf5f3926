from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Hop:
    """A ride on one coach from one of its stops to any later one."""

    origin: str
    leaves: int
    target: str
    arrives: int


def hops_of(coach: list[tuple[str, int]]) -> Iterator[Hop]:
    """Yield every ride that the (stop, minute) calls of `coach` offer, in any order."""
    for position, (origin, leaves) in enumerate(coach):
        for target, arrives in coach[position + 1 :]:
            yield Hop(origin, leaves, target, arrives)


def ride_once(hops: list[Hop], ready: dict[str, int]) -> dict[str, int]:
    """Return the earliest arrival at each stop that exactly one of the `hops` can reach.

    `ready` gives the first minute at which the traveller can board at each stop.
    """
    reached: dict[str, int] = {}
    for hop in hops:
        if hop.origin not in ready or hop.leaves < ready[hop.origin]:
            continue
        if hop.target not in reached or hop.arrives < reached[hop.target]:
            reached[hop.target] = hop.arrives
    return reached


def earliest_arrival(
    coaches: list[list[tuple[str, int]]], start: str, goal: str, now: int
) -> tuple[int, int]:
    """Return (arrival minute, coaches used) for the best trip from `start` to `goal`.

    Each coach lists its calls at distinct stops, at rising minutes. The first coach may be
    boarded at minute `now` or later. Changing coaches takes at least 5 minutes, and a ticket
    allows 3 coaches at most. The earliest arrival wins, then the fewest coaches. The two
    stops differ. Raise LookupError if there is no trip.
    """
    hops = [hop for coach in coaches for hop in hops_of(coach)]
    ready = {start: now}
    trips = []
    for used in range(1, 4):
        reached = ride_once(hops, ready)
        if goal in reached:
            trips.append((reached[goal], used))
        ready = {stop: minute + 5 for stop, minute in reached.items()}
    if not trips:
        raise LookupError("no trip reaches the goal")
    return min(trips)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def every_itinerary(coaches: Any, start: str, goal: str, now: int) -> tuple[int, int]:
    found = []
    stack = [(start, now, 0)]
    while stack:
        stop, minute, used = stack.pop()
        if stop == goal:
            found.append((minute, used))
        for table in map(dict, coaches if used < 3 else []):
            if table.get(stop, -99) - minute >= (5 if used else 0):
                stack += [(s, m, used + 1) for s, m in table.items() if m > table[stop]]
    if not found:
        raise LookupError
    return min(found)


def arrives_on_a_coach(
    result: tuple[int, int], coaches: Any, start: str, goal: str, now: int
) -> bool:
    return result[0] > now and any((goal, result[0]) in coach for coach in coaches)


@st.composite
def timetables(draw: st.DrawFn) -> tuple[Any, ...]:
    routes = draw(
        st.sampled_from(
            [
                ["AB", "BC"],
                ["ABC", "CD"],
                ["AB", "BC", "CD"],
                ["AB", "BCD"],
                ["AB", "BC", "CD", "DE"],
            ]
        )
    )
    coaches, minute = [], 2
    for route in routes:
        times = [minute + 3 * i for i in range(len(route))]
        coaches.append(list(zip(route, times, strict=True)))
        minute = times[-1] + draw(st.sampled_from([5, 6, 5, 8, 4]))
    for route in draw(
        st.lists(st.sampled_from(["AC", "AD", "BD", "AB", "CA", "BC", "BE", "ACD"]), max_size=3)
    ):
        first, gap = draw(st.integers(0, 14)), draw(st.integers(1, 14))
        coaches.append([(stop, first + gap * i) for i, stop in enumerate(route)])
    goal = draw(st.sampled_from([routes[-1][-1], routes[-1][-1], "C", "B"]))
    return draw(st.permutations(coaches)), "A", goal, draw(st.sampled_from([0, 2, 1, 2, 3]))


SPEC = Spec(
    title="Coach connections",
    description="A journey planner finds the earliest arrival that one ticket allows.",
    entry=earliest_arrival,
    inputs=timetables(),
    examples=[
        (
            ([[("A", 0), ("B", 4)], [("B", 9), ("C", 12)], [("A", 1), ("C", 20)]], "A", "C", 0),
            (12, 2),
        ),
        (([[("A", 0), ("B", 4), ("C", 12)], [("B", 9), ("C", 12)]], "A", "C", 0), (12, 1)),
        (([[("A", 0), ("B", 4)], [("B", 8), ("C", 12)]], "A", "C", 0), LookupError),
    ],
    oracle=every_itinerary,
    properties=[arrives_on_a_coach],
    names={
        "earliest_arrival": ["best_trip", "plan_journey"],
        "ride_once": ["one_more_ride", "next_round"],
        "reached": ["arrivals", "alighted"],
        "trips": ["journeys", "options"],
        "goal": ["destination", "last_stop"],
    },
)
