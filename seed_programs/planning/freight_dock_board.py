class LoadBoard:
    """Assigns parcels to vans as they are booked."""

    def __init__(self, capacities: list[int]) -> None:
        """Start with empty vans, numbered from 0. `capacities` is not changed."""
        self.room = list(capacities)
        self.placed: dict[str, tuple[int, int]] = {}
        self.backlog: dict[str, int] = {}

    def load(self, parcel: str, weight: int) -> int:
        """Put `parcel` on the van with the least room that fits it; return that van, or -1.

        The lowest number wins a tie.
        """
        fitting = [van for van, room in enumerate(self.room) if room >= weight]
        if not fitting:
            return -1
        van = min(fitting, key=self.room.__getitem__)
        self.room[van] -= weight
        self.placed[parcel] = (van, weight)
        return van

    def book(self, parcel: str, weight: int) -> int:
        """Return the result of `load`; a parcel that fits nowhere joins the backlog.

        If the parcel is already on a van or in the backlog, change nothing and return -2.
        """
        if parcel in self.placed or parcel in self.backlog:
            return -2
        van = self.load(parcel, weight)
        if van == -1:
            self.backlog[parcel] = weight
        return van

    def cancel(self, parcel: str) -> int:
        """Drop `parcel`, wherever it is, and return how many backlog parcels get loaded.

        If it was on a van, each backlog parcel is tried once, heaviest first and the longest
        waiting first among equals. An unknown parcel changes nothing.
        """
        if parcel not in self.placed:
            self.backlog.pop(parcel, None)
            return 0
        van, weight = self.placed.pop(parcel)
        self.room[van] += weight
        moved = 0
        for waiting in sorted(self.backlog, key=lambda name: -self.backlog[name]):
            if self.load(waiting, self.backlog[waiting]) != -1:
                del self.backlog[waiting]
                moved += 1
        return moved


def run_dock(capacities: list[int], calls: list[tuple[str, int]]) -> tuple[list[int], list[int]]:
    """Play (parcel, weight) `calls` on a new `LoadBoard`; a weight of 0 cancels, others book.

    Return the calls' results and the room left on each van. The arguments are not changed.
    """
    board = LoadBoard(capacities)
    results = []
    for parcel, weight in calls:
        if weight == 0:
            results.append(board.cancel(parcel))
        else:
            results.append(board.book(parcel, weight))
    return results, board.room


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def one_ledger(capacities: list[int], calls: Any) -> tuple[list[int], list[int]]:
    rows: list[list[Any]] = []

    def rooms() -> list[int]:
        return [c - sum(r[1] for r in rows if r[2] == v) for v, c in enumerate(capacities)]

    def tightest(weight: int) -> int:
        return min(((r, v) for v, r in enumerate(rooms()) if r >= weight), default=(0, -1))[1]

    out = []
    for name, weight in calls:
        if not weight:
            rows = [row for row in rows if row[0] != name]
            out.append(0)
            while able := [row for row in rows if row[2] < 0 <= tightest(row[1])]:
                row = max(able, key=lambda row: row[1])
                row[2] = tightest(row[1])
                out[-1] += 1
        elif any(row[0] == name for row in rows):
            out.append(-2)
        else:
            out.append(tightest(weight))
            rows.append([name, weight, out[-1]])
    return out, rooms()


def overloads_no_van(
    result: tuple[list[int], list[int]], capacities: list[int], calls: Any
) -> bool:
    return all(0 <= room <= size for room, size in zip(result[1], capacities, strict=True))


SPEC = Spec(
    title="Loading dock",
    description="A depot puts each parcel on the tightest van and refills cancelled space.",
    entry=run_dock,
    inputs=st.tuples(
        st.lists(st.integers(3, 8), min_size=1, max_size=3),
        st.builds(
            lambda weights, later: [*zip("abcde", weights, strict=False), *later],
            st.lists(st.integers(1, 6), min_size=2, max_size=5),
            st.lists(
                st.tuples(st.sampled_from("abcde"), st.sampled_from([0, 0, 0, 2, 4])),
                min_size=1,
                max_size=6,
            ),
        ),
    ),
    examples=[
        (([8, 5], [("a", 4), ("b", 4), ("a", 1)]), ([1, 0, -2], [4, 1])),
        (([6], [("a", 6), ("b", 2), ("c", 5), ("a", 0)]), ([0, -1, -1, 1], [1])),
        (([3], [("a", 4), ("a", 0), ("a", 3)]), ([-1, 0, 0], [0])),
    ],
    oracle=one_ledger,
    properties=[overloads_no_van],
    keeps_arguments=True,
    names={
        "run_dock": ["play_bookings", "dispatch_day"],
        "capacities": ["van_sizes", "payloads"],
        "fitting": ["candidates", "roomy"],
        "moved": ["promoted", "loaded"],
        "results": ["answers", "replies"],
    },
)
