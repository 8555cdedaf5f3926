class AlarmPanel:
    """Watches a freezer. The alarm starts off, and nothing is muted."""

    def __init__(self, limit: int, patience: int) -> None:
        """Treat readings above `limit` as warm, and trip after `patience` (1 or more)."""
        self.limit = limit
        self.patience = patience
        self.warm_run = 0
        self.tripped = False
        self.muted_for = 0

    def read(self, degrees: int) -> str:
        """Take a reading and return the state after it: "ok", "ringing" or "muted".

        The alarm trips once `patience` readings in a row are warm. It clears on a reading at
        least 2 degrees below the limit, which also cancels any muting. While it stays tripped,
        a reading uses up one muted reading if any are left, and otherwise rings.
        """
        self.warm_run = self.warm_run + 1 if degrees > self.limit else 0
        if self.warm_run >= self.patience:
            self.tripped = True
        elif degrees <= self.limit - 2:
            self.tripped = False
            self.muted_for = 0
        if not self.tripped:
            return "ok"
        if self.muted_for > 0:
            self.muted_for -= 1
            return "muted"
        return "ringing"

    def mute(self, readings: int) -> str:
        """Add `readings` muted readings, holding at most 3 in all, and return "accepted".

        If the alarm is not tripped, change nothing and return "ignored".
        """
        if not self.tripped:
            return "ignored"
        self.muted_for = min(self.muted_for + readings, 3)
        return "accepted"


def watch_freezer(limit: int, patience: int, calls: list[tuple[str, int]]) -> list[str]:
    """Return the result of each ("read", degrees) or ("mute", readings) call on a new panel."""
    panel = AlarmPanel(limit, patience)
    states = []
    for action, amount in calls:
        handler = panel.read if action == "read" else panel.mute
        states.append(handler(amount))
    return states


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def reread_the_history(limit: int, patience: int, calls: list[tuple[str, int]]) -> list[str]:
    said, history, quiet_until = [], "", 0
    for kind, n in calls:
        if kind == "read":
            history += "w" if n > limit else "c" if n <= limit - 2 else "-"
        on = "w" * patience in history.split("c")[-1]
        if not on:
            quiet_until = 0
            said.append("ok" if kind == "read" else "ignored")
        elif kind == "read":
            said.append("muted" if len(history) <= quiet_until else "ringing")
        else:
            quiet_until = min(max(quiet_until, len(history)) + n, len(history) + 3)
            said.append("accepted")
    return said


def cold_is_always_ok(result: list[str], limit: int, patience: int, calls: Any) -> bool:
    pairs = zip(result, calls, strict=True)
    return all(text == "ok" for text, (kind, n) in pairs if kind == "read" and n < limit - 3)


reads = st.tuples(st.just("read"), st.sampled_from([-16, -15, -17, -14, -13, -18, -19, -22]))
steps = st.builds(
    lambda a, b: a + b,
    st.lists(reads, min_size=1, max_size=4),
    st.lists(st.tuples(st.just("mute"), st.integers(1, 4)), max_size=2),
)

SPEC = Spec(
    title="Freezer alarm panel",
    description="A vaccine freezer's alarm ignores brief warm spells and can be muted for a while.",
    entry=watch_freezer,
    inputs=st.tuples(
        st.integers(-19, -16),
        st.integers(1, 3),
        st.lists(steps, min_size=1, max_size=4).map(
            lambda parts: [c for part in parts for c in part]
        ),
    ),
    examples=[
        (
            (-18, 2, [("read", -17), ("read", -15), ("read", -19), ("read", -20)]),
            ["ok", "ringing", "ringing", "ok"],
        ),
        (
            (-18, 1, [("read", -16), ("mute", 1), ("read", -16), ("read", -18)]),
            ["ringing", "accepted", "muted", "ringing"],
        ),
        ((-18, 1, [("mute", 2), ("read", -18), ("read", -17)]), ["ignored", "ok", "ringing"]),
    ],
    oracle=reread_the_history,
    properties=[cold_is_always_ok],
    names={
        "watch_freezer": ["run_panel", "monitor_freezer"],
        "patience": ["trip_count", "persistence"],
        "calls": ["events", "actions"],
        "handler": ["method", "operation"],
        "states": ["replies", "outcomes"],
    },
    variants=[
        Variant(
            replace={"least 2 degrees": "least 3 degrees", "limit - 2": "limit - 3"},
            examples=[
                (
                    (-18, 1, [("read", -17), ("read", -20), ("read", -21)]),
                    ["ringing", "ringing", "ok"],
                ),
                ((-18, 2, [("read", -17), ("mute", 1)]), ["ok", "ignored"]),
                (
                    (-18, 1, [("read", -17), ("mute", 1), ("read", -17)]),
                    ["ringing", "accepted", "muted"],
                ),
            ],
        ),
        Variant(
            replace={
                "readings above `limit`": "readings from `limit` up",
                "degrees > self.limit": "degrees >= self.limit",
                "n > limit": "n >= limit",
            },
            examples=[
                (
                    (-18, 1, [("read", -18), ("read", -19), ("read", -20)]),
                    ["ringing", "ringing", "ok"],
                ),
                ((-18, 2, [("read", -17), ("mute", 1)]), ["ok", "ignored"]),
                (
                    (-18, 1, [("read", -17), ("mute", 1), ("read", -17)]),
                    ["ringing", "accepted", "muted"],
                ),
            ],
        ),
    ],
)
