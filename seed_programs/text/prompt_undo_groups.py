from typing import Any


class Prompt:
    """A line of text that is edited at its end, with undo and redo."""

    def __init__(self, depth: int) -> None:
        """Start empty. Only the latest `depth` steps, at least 1, can be undone."""
        self.depth = depth
        self.line = ""
        self.past: list[str] = []
        self.future: list[str] = []
        self.in_word = False

    def begin_step(self) -> None:
        """Remember the line for undo, and forget all that could be redone."""
        self.past.append(self.line)
        self.past = self.past[-self.depth :]
        self.future.clear()

    def write(self, chars: str) -> None:
        """Append the non-empty `chars` as a new step.

        If the call just before was a write that did not end in a space, this one joins
        its step instead, so that both are undone together.
        """
        if not self.in_word:
            self.begin_step()
        self.line += chars
        self.in_word = not chars.endswith(" ")

    def erase(self, amount: int) -> None:
        """Remove up to `amount` characters from the end. Removing none is not a step."""
        self.in_word = False
        keep = max(0, len(self.line) - amount)
        if keep < len(self.line):
            self.begin_step()
            self.line = self.line[:keep]

    def travel(self, source: list[str], target: list[str]) -> None:
        """Take the newest line of `source`, if any, saving the current one on `target`."""
        self.in_word = False
        if source:
            target.append(self.line)
            self.line = source.pop()


def play_prompt(depth: int, calls: list[tuple[Any, ...]]) -> list[str]:
    """Play `calls` on a new `Prompt` and return its line after each.

    A call is ("write", chars), ("erase", amount), ("undo",) or ("redo",). Undo takes back
    one step and redo brings back the step undone last; with no such step the line stays.
    """
    prompt = Prompt(depth)
    shown = []
    for call in calls:
        if call[0] == "write":
            prompt.write(call[1])
        elif call[0] == "erase":
            prompt.erase(call[1])
        elif call[0] == "undo":
            prompt.travel(prompt.past, prompt.future)
        else:
            prompt.travel(prompt.future, prompt.past)
        shown.append(prompt.line)
    return shown


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def on_a_timeline(depth: int, calls: list[tuple[Any, ...]]) -> list[str]:
    states, at, oldest, out = [""], 0, 0, []
    for before, now in zip([("undo",), *calls], calls, strict=False):
        if now[0] == "undo":
            at = max(oldest, at - 1)
        elif now[0] == "redo":
            at = min(len(states) - 1, at + 1)
        elif now[0] == before[0] == "write" and before[-1][-1] != " ":
            states[at] += now[1]
        else:
            new = states[at] + now[1] if now[0] == "write" else states[at][::-1][now[1] :][::-1]
            if new != states[at]:
                at += 1
                states[at:] = [new]
                oldest = max(oldest, at - depth)
        out.append(states[at])
    return out


def writes_show(result: list[str], depth: int, calls: list[tuple[Any, ...]]) -> bool:
    return all(r.endswith(c[1]) for r, c in zip(result, calls, strict=True) if c[0] == "write")


moves = st.sampled_from(
    [
        ("write", "a"),
        ("write", "ls "),
        ("write", "go"),
        ("write", " b"),
        ("undo",),
        ("undo",),
        ("undo",),
        ("redo",),
        ("redo",),
        ("erase", 0),
        ("erase", 1),
        ("erase", 3),
    ]
)

SPEC = Spec(
    title="Prompt with undo",
    description="A command prompt undoes typing a word at a time.",
    entry=play_prompt,
    inputs=st.tuples(st.integers(1, 3), st.lists(moves, min_size=4, max_size=11)),
    examples=[
        (
            (3, [("write", "ls "), ("write", "a"), ("write", "go"), ("undo",), ("redo",)]),
            ["ls ", "ls a", "ls ago", "ls ", "ls ago"],
        ),
        ((1, [("write", "go"), ("erase", 1), ("undo",), ("undo",)]), ["go", "g", "go", "go"]),
        ((2, [("write", "a"), ("undo",), ("erase", 3), ("redo",)]), ["a", "", "", "a"]),
    ],
    oracle=on_a_timeline,
    properties=[writes_show],
    names={
        "play_prompt": ["run_edits", "replay_keys"],
        "keep": ["new_length", "cut_at"],
        "chars": ["typed", "letters"],
        "amount": ["how_many", "erased"],
        "depth": ["max_steps", "undo_limit"],
        "shown": ["snapshots", "screens"],
    },
)
