from collections import Counter


class Rack:
    """Numbered bins, each holding units of at most one product. Bin 0 is the nearest."""

    def __init__(self, capacities: list[int]) -> None:
        """Start with empty bins of the given positive `capacities`."""
        self.capacities = capacities
        self.product: dict[int, str] = {}
        self.load: Counter[int] = Counter()

    def bins_of(self, sku: str) -> list[int]:
        """Return the bins that hold `sku`, nearest first."""
        return sorted(slot for slot, held in self.product.items() if held == sku)

    def store(self, sku: str, units: int) -> list[tuple[int, int]]:
        """Put units away, and return (bin, units added) for each bin that got some, in turn.

        Bins that already hold `sku` are filled first, nearest first. Then empty bins are
        filled, largest first and nearest among equals. Units that do not fit are sent back.
        """
        empty = [slot for slot in range(len(self.capacities)) if slot not in self.product]
        empty.sort(key=lambda slot: -self.capacities[slot])
        placed = []
        for slot in self.bins_of(sku) + empty:
            added = min(units, self.capacities[slot] - self.load[slot])
            if added > 0:
                self.product[slot] = sku
                self.load[slot] += added
                units -= added
                placed.append((slot, added))
        return placed

    def pick(self, sku: str, units: int) -> list[tuple[int, int]]:
        """Take units out, and return (bin, units taken) for each bin that gave some, in turn.

        The bins with the fewest units go first, nearest among equals. An emptied bin is free
        for any product. If the rack holds too few units, take none.
        """
        sources = sorted(self.bins_of(sku), key=lambda slot: self.load[slot])
        if sum(self.load[slot] for slot in sources) < units:
            return []
        route = []
        for slot in sources:
            if units == 0:
                break
            removed = min(units, self.load[slot])
            route.append((slot, removed))
            units -= removed
            self.load[slot] -= removed
            if self.load[slot] == 0:
                del self.product[slot]
        return route


def play_rack(
    capacities: list[int], calls: list[tuple[str, str, int]]
) -> list[list[tuple[int, int]]]:
    """Return the results of ("store" or "pick", sku, positive units) `calls` on a new rack."""
    rack = Rack(capacities)
    return [
        rack.store(sku, units) if action == "store" else rack.pick(sku, units)
        for action, sku, units in calls
    ]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def one_unit_at_a_time(capacities: list[int], calls: list[tuple[str, str, int]]) -> Any:
    shelves: list[list[str]] = [[] for _ in capacities]
    log = []
    for kind, code, n in calls:
        touched: list[int] = []
        if kind == "store":
            for _ in range(n):
                options = [
                    (0 if s else 100 - capacities[i], i)
                    for i, s in enumerate(shelves)
                    if set(s) <= {code} and len(s) < capacities[i]
                ]
                if options:
                    touched.append(min(options)[1])
                    shelves[touched[-1]].append(code)
        elif sum(s.count(code) for s in shelves) >= n:
            for _ in range(n):
                touched.append(min((len(s), i) for i, s in enumerate(shelves) if code in s)[1])
                shelves[touched[-1]].pop()
        log.append([(i, touched.count(i)) for i in dict.fromkeys(touched)])
    return log


def moves_fit_their_bins(result: Any, capacities: list[int], calls: Any) -> bool:
    return all(0 < n <= capacities[i] for step in result for i, n in step)


SPEC = Spec(
    title="Putaway rack",
    description="A warehouse system tells workers which bins to fill and which to pick from.",
    entry=play_rack,
    inputs=st.tuples(
        st.lists(st.integers(2, 6), min_size=2, max_size=5),
        st.lists(
            st.tuples(
                st.sampled_from(["store", "pick"]), st.sampled_from("aab"), st.integers(1, 8)
            ),
            min_size=3,
            max_size=9,
        ),
    ),
    examples=[
        (
            ([3, 5], [("store", "a", 6), ("pick", "a", 2), ("store", "b", 4)]),
            [[(1, 5), (0, 1)], [(0, 1), (1, 1)], [(0, 3)]],
        ),
        (([4, 4], [("store", "a", 1), ("store", "a", 5)]), [[(0, 1)], [(0, 3), (1, 2)]]),
        (([4], [("store", "a", 2), ("pick", "a", 3)]), [[(0, 2)], []]),
    ],
    oracle=one_unit_at_a_time,
    properties=[moves_fit_their_bins],
    names={
        "play_rack": ["run_rack", "replay_bin_moves"],
        "slot": ["position", "bin_number"],
        "sku": ["article", "item_code"],
        "placed": ["putaways", "filled"],
        "sources": ["candidates", "stocked"],
        "route": ["picks", "stops"],
    },
)
