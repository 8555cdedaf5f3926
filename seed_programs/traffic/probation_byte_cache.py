from collections import OrderedDict


class SegmentedCache:
    """Objects wait on probation, and move to a protected segment when they are used again."""

    def __init__(self, capacity: int) -> None:
        """Hold `capacity` bytes in all, at most `capacity` // 2 of them protected."""
        self.capacity = capacity
        self.probation: OrderedDict[str, int] = OrderedDict()
        self.protected: OrderedDict[str, int] = OrderedDict()

    def discard(self, name: str) -> int:
        """Remove an object from whichever segment has it. Return its size, or 0 if absent."""
        if name in self.protected:
            return self.protected.pop(name)
        return self.probation.pop(name, 0)

    def lookup(self, name: str) -> int:
        """Return an object's size, or 0 if it is absent.

        A found object becomes the newest protected one. Then, while that segment is over its
        limit, its oldest object (perhaps the found one) becomes the newest on probation.
        """
        size = self.discard(name)
        if size:
            self.protected[name] = size
        while sum(self.protected.values()) > self.capacity // 2:
            demoted, weight = self.protected.popitem(last=False)
            self.probation[demoted] = weight
        return size

    def store(self, name: str, size: int) -> int:
        """Discard any old copy, and add the object as the newest on probation.

        Then evict the oldest objects on probation (perhaps the new one) until the cache is
        within its capacity, and return the bytes so evicted. `size` is positive.
        """
        self.discard(name)
        self.probation[name] = size
        room = self.capacity - sum(self.protected.values())
        evicted = 0
        while sum(self.probation.values()) > room:
            evicted += self.probation.popitem(last=False)[1]
        return evicted


def play_cache(budget: int, calls: list[tuple[str, str, int]]) -> list[int]:
    """Return the result of each (action, name, size) call on a cache of `budget` bytes.

    "put" stores, "get" looks up and "del" discards. Only "put" uses the size.
    """
    cache = SegmentedCache(budget)
    results = []
    for action, name, size in calls:
        if action == "put":
            results.append(cache.store(name, size))
        elif action == "get":
            results.append(cache.lookup(name))
        else:
            results.append(cache.discard(name))
    return results


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def one_list(budget: int, calls: list[tuple[str, str, int]]) -> list[int]:
    line: list[tuple[str, int]] = []
    border = 0
    results = []
    for action, name, size in calls:
        held = dict(line).get(name, 0)
        border -= name in dict(line[:border])
        line = [item for item in line if item[0] != name]
        if action == "put":
            line.insert(border, (name, size))
            held = 0
            while sum(s for _, s in line) > budget:
                held += line.pop()[1]
        elif action == "get" and held:
            line = [(name, held), *line]
            border = max(n for n in range(border + 2) if 2 * sum(s for _, s in line[:n]) <= budget)
        results.append(held)
    return results


def evicts_only_what_came_in(results: list[int], budget: int, calls: list[Any]) -> bool:
    out = sum(r for r, call in zip(results, calls, strict=True) if call[0] != "get")
    return bool(out <= sum(call[2] for call in calls))


item = st.sampled_from("abc")
put = st.tuples(st.just("put"), item, st.integers(1, 5))
other = st.tuples(st.sampled_from(["get", "get", "get", "del"]), item, st.just(0))

SPEC = Spec(
    title="Cache with probation",
    description="A cache with a byte budget shields reused objects from those seen only once.",
    entry=play_cache,
    inputs=st.tuples(
        st.integers(4, 9),
        st.builds(
            list.__add__,
            st.lists(put, min_size=2, max_size=3),
            st.lists(put | other, min_size=3, max_size=9),
        ),
    ),
    examples=[
        ((6, [("put", "a", 3), ("get", "a", 0), ("put", "b", 2), ("put", "c", 2)]), [0, 3, 0, 2]),
        ((6, [("put", "a", 4), ("get", "a", 0), ("put", "b", 3), ("get", "a", 0)]), [0, 4, 4, 0]),
        ((4, [("put", "a", 5), ("put", "b", 1), ("del", "b", 0)]), [5, 0, 1]),
    ],
    oracle=one_list,
    properties=[evicts_only_what_came_in],
    textbook=True,
    names={
        "play_cache": ["run_cache", "cache_results"],
        "budget": ["total_bytes", "max_bytes"],
        "demoted": ["oldest", "displaced"],
        "evicted": ["freed", "dropped_bytes"],
        "room": ["space", "allowance"],
    },
)
