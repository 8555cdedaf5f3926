from collections import deque
from typing import Any


class ClipboardRing:
    """Recent clippings, newest first, with a pointer to the one that is pasted."""

    def __init__(self, capacity: int) -> None:
        """Start empty, with room for `capacity` clippings, at least 1."""
        self.capacity = capacity
        self.clips: deque[str] = deque()
        self.pointer = 0

    def store(self, clip: str) -> None:
        """Make `clip` the newest clipping and point at it.

        An equal clipping is removed first. Beyond the capacity, the oldest is dropped.
        """
        if clip in self.clips:
            self.clips.remove(clip)
        self.clips.appendleft(clip)
        if len(self.clips) > self.capacity:
            self.clips.pop()
        self.pointer = 0

    def attach(self, clip: str) -> None:
        """Take out the clipping pointed at, add `clip` to its end and store the result.

        If the ring is empty or the result would be over 5 characters long, store `clip`
        alone instead and take nothing out.
        """
        joined = self.current() + clip
        if self.clips and len(joined) <= 5:
            del self.clips[self.pointer]
            self.store(joined)
        else:
            self.store(clip)

    def turn(self, steps: int) -> None:
        """Point `steps` clippings older (newer if negative), wrapping round, if any exist."""
        if self.clips:
            self.pointer = (self.pointer + steps) % len(self.clips)

    def current(self) -> str:
        """Return the clipping pointed at, or "" if the ring is empty."""
        return self.clips[self.pointer] if self.clips else ""


def play_clipboard(capacity: int, calls: list[tuple[str, Any]]) -> tuple[list[str], list[str]]:
    """Play ("store", clip), ("attach", clip) and ("turn", steps) calls on a new ring.

    Return the current clipping after each call, and the final clippings, newest first.
    """
    ring = ClipboardRing(capacity)
    pasted = []
    for action, argument in calls:
        if action == "store":
            ring.store(argument)
        elif action == "attach":
            ring.attach(argument)
        else:
            ring.turn(argument)
        pasted.append(ring.current())
    return pasted, list(ring.clips)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def with_time_stamps(capacity: int, calls: list[tuple[str, Any]]) -> tuple[list[str], list[str]]:
    stamps: dict[str, int] = {}
    order: list[str] = []
    now, out = "", []
    for tick, (verb, value) in enumerate(calls):
        if verb == "turn":
            now = order[(order.index(now) + value) % len(order)] if order else ""
        else:
            if verb == "attach" and now and len(now + value) in range(6):
                stamps.pop(now)
                value = now + value
            now = value
            stamps[now] = tick
            order = sorted(stamps, key=lambda c: -stamps[c])[:capacity]
            stamps = {c: stamps[c] for c in order}
        out.append(now)
    return out, order


def no_repeats(result: tuple[list[str], list[str]], capacity: int, calls: list[Any]) -> bool:
    return len(set(result[1])) == len(result[1]) <= capacity


snips = st.sampled_from(["a", "b", "ab", "cat", "do", "hill"])

SPEC = Spec(
    title="Clipboard ring",
    description="An editor keeps its last few clippings and lets the user cycle through them.",
    entry=play_clipboard,
    inputs=st.tuples(
        st.sampled_from([3, 2, 4, 1]),
        st.lists(
            st.tuples(st.sampled_from(["store", "store", "attach"]), snips)
            | st.tuples(st.just("turn"), st.sampled_from([1, -1, 2])),
            min_size=3,
            max_size=10,
        ),
    ),
    examples=[
        (
            (2, [("store", "a"), ("store", "b"), ("store", "do"), ("turn", -1)]),
            (["a", "b", "do", "b"], ["do", "b"]),
        ),
        (
            (3, [("attach", "cat"), ("attach", "do"), ("attach", "a")]),
            (["cat", "catdo", "a"], ["a", "catdo"]),
        ),
        ((2, [("turn", 1), ("store", "a"), ("store", "a")]), (["", "a", "a"], ["a"])),
    ],
    oracle=with_time_stamps,
    properties=[no_repeats],
    names={
        "play_clipboard": ["run_clipboard", "replay_clippings"],
        "capacity": ["slots", "max_clips"],
        "argument": ["operand", "detail"],
        "action": ["command", "operation"],
        "joined": ["combined", "longer"],
        "pasted": ["seen", "previews"],
    },
    variants=[
        Variant(
            replace={
                "over 5 characters": "over 3 characters",
                "<= 5": "<= 3",
                "range(6)": "range(4)",
            },
            examples=[
                ((3, [("store", "cat"), ("attach", "a")]), (["cat", "a"], ["a", "cat"])),
                ((3, [("store", "do"), ("attach", "a")]), (["do", "doa"], ["doa"])),
            ],
        ),
        Variant(
            replace={
                "to its end": "to its front",
                "self.current() + clip": "clip + self.current()",
                "now + value": "value + now",
            },
            examples=[
                ((3, [("store", "cat"), ("attach", "do")]), (["cat", "docat"], ["docat"])),
                ((3, [("store", "hill"), ("attach", "do")]), (["hill", "do"], ["do", "hill"])),
            ],
        ),
    ],
)
