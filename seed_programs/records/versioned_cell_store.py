from bisect import bisect_right
from typing import Any


class VersionedStore:
    """Named cells with a history. Each change makes the store's next version: 1, 2, 3..."""

    def __init__(self) -> None:
        """Start at version 0, in which every cell is empty (None)."""
        self.version = 0
        self.history: dict[str, list[tuple[int, int | None]]] = {}

    def read(self, cell: str, version: int) -> int | None:
        """Return what `cell` held in `version`. A future version reads as the present one."""
        changes = self.history.get(cell, [])
        count = bisect_right([made for made, _ in changes], version)
        return changes[count - 1][1] if count else None

    def write(self, cell: str, value: int | None) -> int:
        """Set `cell` (None empties it), and return the store's version afterwards.

        Writing what the cell already holds is no change, and makes no version.
        """
        if self.read(cell, self.version) != value:
            self.version += 1
            self.history.setdefault(cell, []).append((self.version, value))
        return self.version

    def restore(self, version: int) -> int:
        """Write back to every cell, in order of name, what it held in `version`.

        Return the number of cells that this changes.
        """
        before = self.version
        for cell in sorted(self.history):
            self.write(cell, self.read(cell, version))
        return self.version - before


def play_store(calls: list[tuple[Any, ...]]) -> list[int | None]:
    """Return the result of each call on a new store.

    A call is ("write", cell, value), ("read", cell, version) or ("restore", version).
    Versions are 0 or more.
    """
    store = VersionedStore()
    results: list[int | None] = []
    for action, *arguments in calls:
        if action == "write":
            results.append(store.write(*arguments))
        elif action == "read":
            results.append(store.read(*arguments))
        else:
            results.append(store.restore(*arguments))
    return results


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def full_snapshots(calls: list[tuple[Any, ...]]) -> list[int | None]:
    shots: list[dict[str, Any]] = [dict.fromkeys("abc")]
    results = []
    for call in calls:
        if call[0] == "read":
            results.append(shots[: call[2] + 1][-1][call[1]])
            continue
        goal = {call[1]: call[2]} if call[0] == "write" else shots[: call[1] + 1][-1]
        stale = [cell for cell in goal if goal[cell] != shots[-1][cell]]
        for cell in stale:
            shots.append(shots[-1] | {cell: goal[cell]})
        results.append(len(shots) - 1 if call[0] == "write" else len(stale))
    return results


def versions_never_fall(results: list[Any], calls: list[tuple[Any, ...]]) -> bool:
    versions = [r for r, call in zip(results, calls, strict=True) if call[0] == "write"]
    return versions == sorted(versions)


named = st.sampled_from("abc")
writing = st.tuples(st.just("write"), named, st.sampled_from([10, 20, 30, 0, None]))
reading = st.tuples(st.just("read"), named, st.integers(0, 6))
restoring = st.tuples(st.just("restore"), st.integers(0, 4))

SPEC = Spec(
    title="Versioned cells",
    description="A settings store can read any past version, and restore one as new changes.",
    entry=play_store,
    inputs=st.tuples(
        st.builds(
            lambda first, middle, last: first + middle + last,
            st.lists(writing, min_size=2, max_size=4),
            st.lists(writing | reading | restoring, min_size=1, max_size=4),
            st.lists(reading, max_size=3),
        )
    ),
    examples=[
        (
            ([("write", "a", 10), ("write", "a", 10), ("read", "a", 0), ("read", "a", 5)],),
            [1, 1, None, 10],
        ),
        (
            ([("write", "b", 10), ("write", "a", 20), ("restore", 0), ("read", "b", 3)],),
            [1, 2, 2, 10],
        ),
        (([("write", "a", None), ("restore", 3)],), [0, 0]),
    ],
    oracle=full_snapshots,
    properties=[versions_never_fall],
    names={
        "play_store": ["run_store", "store_results"],
        "calls": ["commands", "script"],
        "changes": ["edits", "timeline"],
        "before": ["started_at", "old_version"],
        "results": ["answers", "outputs"],
    },
)
