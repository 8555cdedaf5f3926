class BackorderDesk:
    """Reserves one product for orders, and queues those that must wait."""

    def __init__(self, units: int) -> None:
        """Start with `units` free units and no orders."""
        self.free = units
        self.reserved: dict[str, int] = {}
        self.waiting: dict[str, int] = {}
        self.skips: dict[str, int] = {}

    def allocate(self) -> list[str]:
        """Go through the queue once, oldest first, and return the orders that get stock.

        An order is reserved whole if enough units are free. Otherwise it stays in the queue
        and may be overtaken, but only twice in all: while any older waiting order has been
        overtaken twice, no younger one is served.
        """
        served = []
        passed_over: list[str] = []
        for order, units in list(self.waiting.items()):
            if any(self.skips[older] >= 2 for older in passed_over):
                break
            if units > self.free:
                passed_over.append(order)
                continue
            self.free -= units
            self.reserved[order] = self.waiting.pop(order)
            served.append(order)
            for older in passed_over:
                self.skips[older] += 1
        return served

    def place(self, order: str, units: int) -> None:
        """Queue a fresh order last. Ignore it if one of that name is waiting or reserved."""
        if order not in self.waiting and order not in self.reserved:
            self.waiting[order] = units
            self.skips[order] = 0

    def cancel(self, order: str) -> None:
        """Forget the order, if it is known, and free any units reserved for it."""
        self.free += self.reserved.pop(order, 0)
        self.waiting.pop(order, None)


def play_desk(units: int, calls: list[tuple[str, str, int]]) -> tuple[list[list[str]], int]:
    """Return (the orders served after each call, the units free at the end).

    The desk starts with `units`. A call is ("place", order, quantity), ("cancel", order, 0)
    or ("receive", "", quantity), which adds free units. Stock is allocated after every call.
    """
    desk = BackorderDesk(units)
    rounds = []
    for action, order, quantity in calls:
        if action == "place":
            desk.place(order, quantity)
        elif action == "cancel":
            desk.cancel(order)
        else:
            desk.free += quantity
        rounds.append(desk.allocate())
    return rounds, desk.free


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def by_timestamps(units: int, calls: list[tuple[str, str, int]]) -> Any:
    live: dict[str, tuple[int, int]] = {}
    filled: list[int] = []
    log: list[list[str]] = []
    for now, (kind, who, n) in enumerate(calls):
        if kind == "place":
            live.setdefault(who, (now, n))
        elif kind == "cancel":
            live.pop(who, None)
        else:
            units += n
        log.append([])
        for name, (since, size) in live.items():
            used = sum(q for t, q in live.values() if t in filled)
            ahead = [t for t, _ in live.values() if t < since and t not in filled]
            blocked = ahead and sum(t > min(ahead) for t in filled) > 1
            if since not in filled and not blocked and used + size <= units:
                filled.append(since)
                log[-1].append(name)
    return log, units - sum(q for t, q in live.values() if t in filled)


def never_oversells(result: Any, units: int, calls: Any) -> bool:
    return bool(result[1] >= 0)


placing = st.tuples(
    st.just("place"), st.sampled_from("abcdef"), st.sampled_from([1, 1, 2, 3, 7, 12])
)
desk_call = st.one_of(
    placing,
    st.tuples(st.just("cancel"), st.sampled_from("abcd"), st.just(0)),
    st.tuples(st.just("receive"), st.just(""), st.integers(1, 6)),
)

SPEC = Spec(
    title="Backorder desk",
    description="Small orders may jump the backorder queue, but cannot starve a big one.",
    entry=play_desk,
    inputs=st.tuples(
        st.integers(0, 8),
        st.builds(
            lambda a, b: a + b,
            st.lists(placing, min_size=2, max_size=6),
            st.lists(desk_call, max_size=6),
        ),
    ),
    examples=[
        (
            (5, [("place", "a", 7), ("place", "b", 1), ("place", "c", 1), ("place", "d", 1)]),
            ([[], ["b"], ["c"], []], 3),
        ),
        ((3, [("place", "a", 3), ("place", "b", 2), ("cancel", "a", 0)]), ([["a"], [], ["b"]], 1)),
        ((0, [("place", "a", 2), ("place", "a", 1), ("receive", "", 2)]), ([[], [], ["a"]], 0)),
    ],
    oracle=by_timestamps,
    properties=[never_oversells],
    names={
        "play_desk": ["run_backorders", "replay_order_calls"],
        "passed_over": ["too_big", "left_behind"],
        "served": ["filled_now", "granted"],
        "rounds": ["allocations", "history"],
        "quantity": ["amount", "count"],
    },
)
