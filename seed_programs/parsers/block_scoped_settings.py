from typing import Any


class Scopes:
    """Whole-number settings in nested blocks, as a configuration reader meets them."""

    def __init__(self, defaults: dict[str, int]) -> None:
        """Start in the outermost block, which holds a copy of `defaults`."""
        self.blocks = [dict(defaults)]
        self.locks: dict[str, int] = {}

    def lookup(self, name: str) -> int:
        """Return the value in the innermost block that sets `name`, or 0 if none does."""
        for block in reversed(self.blocks):
            if name in block:
                return block[name]
        return 0

    def assign(self, name: str, value: int) -> int:
        """Set `name` in the current block unless it is locked. Return its value now."""
        if name not in self.locks:
            self.blocks[-1][name] = value
        return self.lookup(name)

    def lock(self, name: str) -> int:
        """Lock `name` until the current block closes, and return its value.

        A name that is locked already keeps its earlier lock.
        """
        self.locks.setdefault(name, len(self.blocks))
        return self.lookup(name)

    def enter(self) -> int:
        """Open a block and return how many are open, not counting the outermost."""
        self.blocks.append({})
        return len(self.blocks) - 1

    def leave(self) -> int:
        """Close the current block, forget its settings and return how many names it set.

        The outermost block cannot be closed: change nothing and return -1.
        """
        depth = len(self.blocks)
        if depth == 1:
            return -1
        self.locks = {name: level for name, level in self.locks.items() if level < depth}
        return len(self.blocks.pop())


def play_scopes(defaults: dict[str, int], calls: list[tuple[Any, ...]]) -> list[int]:
    """Play `calls` on new `Scopes` and return their results. `defaults` is not changed.

    ("set", name, value) assigns, ("add", name, amount) assigns the name's value plus the
    amount, ("lock", name) locks, ("{",) opens a block and ("}",) closes one.
    """
    scopes = Scopes(defaults)
    answers = []
    for action, *details in calls:
        if action == "set":
            answers.append(scopes.assign(details[0], details[1]))
        elif action == "add":
            answers.append(scopes.assign(details[0], scopes.lookup(details[0]) + details[1]))
        elif action == "lock":
            answers.append(scopes.lock(details[0]))
        elif action == "{":
            answers.append(scopes.enter())
        else:
            answers.append(scopes.leave())
    return answers


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def with_snapshots(defaults: dict[str, int], calls: list[tuple[Any, ...]]) -> list[int]:
    now = {"gap": 0, "pad": 0} | defaults
    frozen: set[str] = set()
    touched: set[str] = set()
    saved, out = [], []
    for step in calls:
        if step[0] == "{":
            saved.append((now, frozen, touched))
            touched = set()
            out.append(len(saved))
        elif step[0] == "}":
            out.append(len(touched) if saved else -1)
            if saved:
                now, frozen, touched = saved.pop()
        else:
            if step[0] == "lock":
                frozen = frozen | {step[1]}
            elif step[1] not in frozen:
                now = now | {step[1]: step[2] + now[step[1]] * (step[0] == "add")}
                touched = touched | {step[1]}
            out.append(now[step[1]])
    return out


def one_answer_each(result: list[int], defaults: dict[str, int], calls: list[Any]) -> bool:
    return len(result) == len(calls) and min(result, default=0) >= -1


setting = st.sampled_from(["gap", "gap", "pad"])
change = st.tuples(st.sampled_from(["add", "set"]), setting, st.integers(1, 9))
simple = st.one_of(change, change.map(tuple), st.tuples(st.just("lock"), setting))
stretch = st.lists(simple | st.sampled_from([("{",), ("}",)]), min_size=1, max_size=3)

SPEC = Spec(
    title="Block-scoped settings",
    description="Settings made inside a block of a style file last until the block closes.",
    entry=play_scopes,
    inputs=st.tuples(
        st.dictionaries(setting, st.integers(1, 9)),
        st.builds(lambda a, b, c: [*a[1:], ("{",), *b, ("}",), *c], stretch, stretch, stretch),
    ),
    examples=[
        (({"gap": 4}, [("{",), ("add", "gap", 2), ("}",), ("add", "gap", 1)]), [1, 6, 1, 5]),
        (
            ({}, [("{",), ("lock", "pad"), ("set", "pad", 3), ("}",), ("set", "pad", 3)]),
            [1, 0, 0, 0, 3],
        ),
        (({"gap": 1}, [("}",)]), [-1]),
    ],
    oracle=with_snapshots,
    properties=[one_answer_each],
    keeps_arguments=True,
    names={
        "play_scopes": ["run_directives", "replay_blocks"],
        "defaults": ["initial", "presets"],
        "block": ["frame", "layer"],
        "level": ["locked_at", "lock_depth"],
        "details": ["operands", "extras"],
        "answers": ["results", "outputs"],
    },
)
