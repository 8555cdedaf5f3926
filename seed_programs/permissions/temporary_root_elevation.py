from collections import Counter


class ElevationBroker:
    """Grants root for a limited time once enough colleagues have vouched for a request."""

    def __init__(self, leads: list[str], lifetime: int) -> None:
        """Start with no requests. A grant lasts `lifetime` minutes."""
        self.leads = set(leads)
        self.lifetime = lifetime
        self.backers: dict[str, set[str]] = {}
        self.expiry: dict[str, int] = {}
        self.granted: Counter[str] = Counter()

    def remaining(self, now: int, user: str) -> int:
        """Return the minutes of root that `user` has left at `now`, 0 if none."""
        return max(self.expiry.get(user, now) - now, 0)

    def request(self, now: int, user: str) -> str:
        """Open a request, discarding any open one of `user` and its backers: "open".

        If the user has minutes left, change nothing and return "active".
        """
        if self.remaining(now, user) > 0:
            return "active"
        self.backers[user] = set()
        return "open"

    def vouch(self, now: int, user: str, colleague: str) -> str:
        """Let `colleague` back the open request of `user`.

        Return "invalid" if there is none or the two are the same person. Each distinct
        backer gives 1 point, or 2 if a lead. A request needs 2 points, plus 1 for each
        earlier grant to the user. With enough points it is closed, root runs from `now`, and
        the answer is "granted". Otherwise it is "needs N", N being the points lacking.
        """
        if user not in self.backers or colleague == user:
            return "invalid"
        self.backers[user].add(colleague)
        points = len(self.backers[user]) + len(self.backers[user] & self.leads)
        lacking = 2 + self.granted[user] - points
        if lacking > 0:
            return f"needs {lacking}"
        del self.backers[user]
        self.granted[user] += 1
        self.expiry[user] = now + self.lifetime
        return "granted"


def run_broker(
    leads: list[str], lifetime: int, calls: list[tuple[str, str, str]]
) -> list[str | int]:
    """Play `calls` on a new broker, one a minute from minute 0, and return the results.

    A call is (action, user, colleague). The action is "ask" for `request`, "vouch", or
    "left" for `remaining`. Only "vouch" uses the colleague.
    """
    broker = ElevationBroker(leads, lifetime)
    results: list[str | int] = []
    for now, (action, user, colleague) in enumerate(calls):
        if action == "ask":
            results.append(broker.request(now, user))
        elif action == "vouch":
            results.append(broker.vouch(now, user, colleague))
        else:
            results.append(broker.remaining(now, user))
    return results


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def reread_the_log(leads: list[str], lifetime: int, calls: list[tuple[str, str, str]]) -> list[Any]:
    out: list[Any] = []
    for t, (verb, who, by) in enumerate(calls):
        wins, asks = (
            [i for i in range(t) if calls[i][1] == who and out[i] == word]
            for word in ("granted", "open")
        )
        left = sum(len(range(t, i + lifetime)) for i in wins)
        if verb != "vouch":
            out.append(left if verb == "left" else "active" if left else "open")
        elif by == who or max(asks, default=-1) <= max(wins, default=-1):
            out.append("invalid")
        else:
            fans = {c[2] for c in calls[asks[-1] : t + 1] if c[:2] == ("vouch", who)} - {who}
            gap = 2 + len(wins) - sum(2 if f in leads else 1 for f in fans)
            out.append("granted" if gap <= 0 else f"needs {gap}")
    return out


def no_grant_without_asking(result: list[Any], *_: Any) -> bool:
    return result.count("granted") <= result.count("open")


ASK = ("ask", "a", "")
any_call = st.tuples(
    st.sampled_from(["vouch", "vouch", "vouch", "ask", "left"]),
    st.sampled_from("aaaab"),
    st.sampled_from("bcda"),
)
one_round = st.lists(any_call, min_size=2, max_size=5).map(lambda rest: [ASK, *rest])

SPEC = Spec(
    title="Temporary root access",
    description="Engineers get root for a short time when colleagues vouch for them.",
    entry=run_broker,
    inputs=st.tuples(
        st.lists(st.sampled_from("abcd"), max_size=2, unique=True),
        st.integers(1, 5),
        one_round | st.builds(lambda a, b: a + b, one_round, one_round),
    ),
    examples=[
        (
            (["b"], 3, [ASK, ("vouch", "a", "b"), ("left", "a", ""), ASK]),
            ["open", "granted", 2, "active"],
        ),
        (
            ([], 3, [ASK, ("vouch", "a", "b"), ("vouch", "a", "b"), ("vouch", "a", "a")]),
            ["open", "needs 1", "needs 1", "invalid"],
        ),
        (
            (["b"], 1, [ASK, ("vouch", "a", "b"), ASK, ("vouch", "a", "b")]),
            ["open", "granted", "open", "needs 1"],
        ),
    ],
    oracle=reread_the_log,
    properties=[no_grant_without_asking],
    names={
        "run_broker": ["play_elevations", "replay_broker"],
        "colleague": ["sponsor", "peer"],
        "points": ["support", "score"],
        "lacking": ["shortfall", "missing"],
        "results": ["replies", "answers"],
    },
)
