import heapq
from typing import NamedTuple


class Run(NamedTuple):
    """One train's passage over the single track."""

    direction: str
    leaves: int
    arrives: int


def earliest_entry(previous: Run | None, direction: str, minutes: int) -> int:
    """Return the first minute at which the track admits a train that needs `minutes`.

    With no `previous` train that is minute 0. Behind a train in the same `direction`, it
    must both leave and arrive at least 2 minutes after that train does. Against the previous
    train's direction, it may leave 1 minute after that train arrives.
    """
    if previous is None:
        return 0
    if previous.direction != direction:
        return previous.arrives + 1
    return max(previous.leaves, previous.arrives - minutes) + 2


def dispatch_order(
    east: list[tuple[int, int]], west: list[tuple[int, int]]
) -> list[tuple[int, str, int]]:
    """Return all trains as (booked minute, "E" or "W", running minutes), in order of turn.

    Earlier bookings go first; on a tie eastbound trains do, and then the faster train.
    """
    eastbound = [(booked, "E", minutes) for booked, minutes in sorted(east)]
    westbound = [(booked, "W", minutes) for booked, minutes in sorted(west)]
    return list(heapq.merge(eastbound, westbound))


def working_timetable(
    east: list[tuple[int, int]], west: list[tuple[int, int]], tolerance: int
) -> list[tuple[str, int | None]]:
    """Return (direction, minute of leaving) for every train, in `dispatch_order`.

    `east` and `west` list trains as (booked minute, running minutes) in any order, and are
    not changed. A train leaves as soon as `earliest_entry` allows, but never before its
    booked minute. If its delay would be more than `tolerance` minutes it is cancelled: its
    minute is None, and it does not hold up later trains.
    """
    previous = None
    board: list[tuple[str, int | None]] = []
    for booked, direction, minutes in dispatch_order(east, west):
        departure = max(booked, earliest_entry(previous, direction, minutes))
        if departure - booked > tolerance:
            board.append((direction, None))
        else:
            board.append((direction, departure))
            previous = Run(direction, departure, departure + minutes)
    return board


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def try_each_minute(east: Any, west: Any, tolerance: int) -> list[tuple[str, int | None]]:
    ran: list[tuple[str, int, int]] = []
    out = []
    for due, way, n in sorted([(b, "E", m) for b, m in east] + [(b, "W", m) for b, m in west]):
        safe = [
            t
            for t in range(due, due + 60)
            if not t - due > tolerance
            and all(t >= a + 2 and t + n >= z + 2 if w == way else t > z for w, a, z in ran)
        ]
        out.append((way, safe[0] if safe else None))
        ran += [(way, t, t + n) for t in safe[:1]]
    return out


def leaves_in_order(result: Any, east: Any, west: Any, tolerance: int) -> bool:
    times = [t for _, t in result if t is not None]
    return len(result) == len(east) + len(west) and times == sorted(set(times))


trains = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 7)), min_size=1, max_size=4)

SPEC = Spec(
    title="Single-track timetable",
    description="A signaller works out when trains can really enter a single-track section.",
    entry=working_timetable,
    inputs=st.tuples(trains, trains, st.integers(1, 8)),
    examples=[
        (([(0, 4)], [(0, 3)], 5), [("E", 0), ("W", 5)]),
        (([(1, 2), (0, 6)], [], 8), [("E", 0), ("E", 6)]),
        (([(0, 6), (3, 6)], [(1, 2)], 3), [("E", 0), ("W", None), ("E", 3)]),
    ],
    oracle=try_each_minute,
    properties=[leaves_in_order],
    keeps_arguments=True,
    names={
        "working_timetable": ["plan_departures", "signal_trains"],
        "earliest_entry": ["track_free_at", "first_clear_minute"],
        "previous": ["ahead", "last_run"],
        "booked": ["scheduled", "advertised"],
        "board": ["timetable", "sheet"],
        "departure": ["sets_off", "actual"],
    },
    variants=[
        Variant(
            replace={
                "more than `tolerance`": "at least `tolerance`",
                "> tolerance": ">= tolerance",
            },
            examples=[
                (([(0, 4)], [(0, 3)], 5), [("E", 0), ("W", None)]),
                (([(0, 4)], [(0, 3)], 6), [("E", 0), ("W", 5)]),
            ],
        ),
        Variant(
            replace={
                "leave 1 minute": "leave 3 minutes",
                "previous.arrives + 1": "previous.arrives + 3",
                "else t > z": "else t > z + 2",
            },
            examples=[
                (([(0, 4)], [(0, 3)], 7), [("E", 0), ("W", 7)]),
                (([(0, 4)], [(0, 3)], 6), [("E", 0), ("W", None)]),
            ],
        ),
    ],
)
