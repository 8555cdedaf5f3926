from collections import deque


class Breaker:
    """A circuit breaker that judges a backend by its last 4 calls. It starts closed."""

    def __init__(self, base_pause: int) -> None:
        """Start with no recorded calls, and with `base_pause` (positive) as the pause."""
        self.base_pause = base_pause
        self.pause = base_pause
        self.recent: deque[bool] = deque(maxlen=4)
        self.open_until: int | None = None

    def trip(self, now: int) -> None:
        """Open the breaker until `now` plus the pause, and forget the recorded calls."""
        self.open_until = now + self.pause
        self.recent.clear()

    def probe(self, now: int, succeeds: bool) -> str:
        """Try the backend once, without recording the call.

        Success closes the breaker, resets the pause to its base and gives "recovered".
        Failure doubles the pause, up to 4 times its base, trips again and gives "reopened".
        """
        if succeeds:
            self.open_until = None
            self.pause = self.base_pause
            return "recovered"
        self.pause = min(self.pause * 2, self.base_pause * 4)
        self.trip(now)
        return "reopened"

    def call(self, now: int, succeeds: bool) -> str:
        """Handle one call and return its outcome.

        An open breaker gives "rejected" before its time is up, and from then on probes.
        A closed one records the call. If 2 of the last 4 recorded calls (or of all, when there
        are fewer) failed, it trips and gives "tripped"; otherwise it gives "ok" or "failed".
        """
        if self.open_until is not None:
            if now < self.open_until:
                return "rejected"
            return self.probe(now, succeeds)
        self.recent.append(succeeds)
        if self.recent.count(False) >= 2:
            self.trip(now)
            return "tripped"
        return "ok" if succeeds else "failed"


def play_breaker(cooldown: int, attempts: list[tuple[int, bool]]) -> list[str]:
    """Return the outcome of each (time, succeeds) attempt; the base pause is `cooldown`."""
    breaker = Breaker(cooldown)
    return [breaker.call(moment, healthy) for moment, healthy in attempts]


# ---- spec ----
from itertools import accumulate
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def from_the_log(cooldown: int, attempts: list[tuple[int, bool]]) -> list[str]:
    log: list[str] = []
    for moment, healthy in attempts:
        since = max((i + 1 for i, word in enumerate(log) if word == "recovered"), default=0)
        trips = [i for i in range(since, len(log)) if log[i] in ("tripped", "reopened")]
        if not trips:
            again = "failed" in log[since:][-3:]
            log.append("ok" if healthy else "tripped" if again else "failed")
        elif moment - attempts[trips[-1]][0] < cooldown * min(2 ** (len(trips) - 1), 4):
            log.append("rejected")
        else:
            log.append("recovered" if healthy else "reopened")
    return log


def rejects_only_after_a_trip(log: list[str], cooldown: int, attempts: list[Any]) -> bool:
    return all("tripped" in log[:i] for i, word in enumerate(log) if word == "rejected")


def timeline(steps: list[tuple[int, bool]]) -> list[tuple[int, bool]]:
    return list(zip(accumulate(g for g, _ in steps), (ok for _, ok in steps), strict=True))


SPEC = Spec(
    title="Circuit breaker with a doubling pause",
    description="A client stops calling a failing backend, and probes it less and less often.",
    entry=play_breaker,
    inputs=st.tuples(
        st.integers(1, 3),
        st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=4, max_size=12).map(
            timeline
        ),
    ),
    examples=[
        (
            (2, [(0, False), (1, False), (2, True), (3, True)]),
            ["failed", "tripped", "rejected", "recovered"],
        ),
        (
            (1, [(0, False), (0, False), (1, False), (2, True)]),
            ["failed", "tripped", "reopened", "rejected"],
        ),
        ((1, [(0, False), (1, True), (2, False)]), ["failed", "ok", "tripped"]),
    ],
    oracle=from_the_log,
    properties=[rejects_only_after_a_trip],
    names={
        "play_breaker": ["breaker_outcomes", "run_breaker"],
        "cooldown": ["rest_time", "first_pause"],
        "attempts": ["traffic", "requests"],
        "healthy": ["works", "good"],
        "moment": ["at", "timestamp"],
    },
    variants=[
        Variant(
            replace={"last 4": "last 3", "maxlen=4": "maxlen=3", "[-3:]": "[-2:]"},
            examples=[
                (
                    (1, [(0, False), (1, True), (2, True), (3, False)]),
                    ["failed", "ok", "ok", "failed"],
                ),
                ((1, [(0, False), (1, True), (2, False)]), ["failed", "ok", "tripped"]),
            ],
        ),
        Variant(
            replace={
                "up to 4 times": "up to 3 times",
                "base_pause * 4": "base_pause * 3",
                "- 1), 4)": "- 1), 3)",
            },
            examples=[
                (
                    (1, [(0, False), (0, False), (1, False), (3, False), (6, True)]),
                    ["failed", "tripped", "reopened", "reopened", "recovered"],
                ),
                ((1, [(0, True)]), ["ok"]),
            ],
        ),
    ],
)
