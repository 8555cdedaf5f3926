from dataclasses import dataclass


@dataclass
class Grant:
    """Credits that can be used up to and including `last_day`."""

    credits_left: int
    last_day: int


class Wallet:
    """Prepaid credits that expire, with a small overdraft."""

    def __init__(self, overdraft: int) -> None:
        """Start on day 0, without credits or debt. Debt may reach `overdraft`."""
        self.overdraft = overdraft
        self.today = 0
        self.debt = 0
        self.grants: list[Grant] = []

    def balance(self) -> int:
        """Return the usable credits minus the debt."""
        return sum(grant.credits_left for grant in self.grants) - self.debt

    def top_up(self, amount: int, lifetime: int) -> int:
        """Add credits, which repay debt first, and return the balance.

        What remains is usable up to and including `lifetime` days from today.
        """
        repaid = min(amount, self.debt)
        self.debt -= repaid
        self.grants.append(Grant(amount - repaid, self.today + lifetime))
        return self.balance()

    def spend(self, amount: int) -> int | None:
        """Use the credits that expire soonest, then go into debt, and return the balance.

        If the debt would exceed the overdraft, change nothing and return None.
        """
        if amount > self.balance() + self.overdraft:
            return None
        for grant in sorted(self.grants, key=lambda entry: entry.last_day):
            taken = min(amount, grant.credits_left)
            grant.credits_left -= taken
            amount -= taken
        self.debt += amount
        return self.balance()

    def wait(self, days: int) -> int:
        """Let `days` days pass, and return how many credits expire. Debt never expires."""
        before = self.balance()
        self.today += days
        self.grants = [grant for grant in self.grants if grant.last_day >= self.today]
        return before - self.balance()


def play_wallet(overdraft: int, calls: list[tuple[str, int, int]]) -> list[int | None]:
    """Return the results of `calls` on a new wallet.

    A call is ("top_up", amount, lifetime), ("spend", amount, 0) or ("wait", days, 0).
    No number is negative.
    """
    wallet = Wallet(overdraft)
    results: list[int | None] = []
    for action, number, lifetime in calls:
        if action == "top_up":
            results.append(wallet.top_up(number, lifetime))
        elif action == "spend":
            results.append(wallet.spend(number))
        else:
            results.append(wallet.wait(number))
    return results


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def with_tokens(overdraft: int, calls: list[tuple[str, int, int]]) -> list[int | None]:
    tokens: list[int] = []
    net = 0
    log: list[int | None] = []
    for kind, n, life in calls:
        if kind == "wait":
            lost = sum(t < n for t in tokens)
            tokens = [t - n for t in tokens if t >= n]
            net -= lost
            log.append(lost)
        elif kind == "top_up":
            tokens += [life for i in range(n) if net + i >= 0]
            net += n
            log.append(net)
        elif net - n < -overdraft:
            log.append(None)
        else:
            tokens = sorted(tokens)[n:]
            net -= n
            log.append(net)
    return log


def never_past_the_overdraft(result: Any, overdraft: int, calls: Any) -> bool:
    return all(value is None or value >= -overdraft for value in result)


wallet_call = st.one_of(
    st.tuples(st.just("top_up"), st.integers(1, 9), st.integers(0, 4)),
    st.tuples(st.just("spend"), st.integers(1, 7), st.just(0)),
    st.tuples(st.just("wait"), st.integers(1, 3), st.just(0)),
)

SPEC = Spec(
    title="Prepaid credit wallet",
    description="An API vendor sells credits that expire, and lets customers run slightly over.",
    entry=play_wallet,
    inputs=st.tuples(st.integers(0, 6), st.lists(wallet_call, min_size=4, max_size=12)),
    examples=[
        ((0, [("top_up", 5, 4), ("top_up", 5, 1), ("spend", 3, 0), ("wait", 2, 0)]), [5, 10, 7, 2]),
        (
            (3, [("spend", 3, 0), ("spend", 1, 0), ("top_up", 5, 0), ("wait", 1, 0)]),
            [-3, None, 2, 2],
        ),
        ((0, [("top_up", 4, 2), ("wait", 2, 0), ("spend", 4, 0)]), [4, 0, 0]),
    ],
    oracle=with_tokens,
    properties=[never_past_the_overdraft],
    names={
        "play_wallet": ["run_wallet", "replay_credit_calls"],
        "lifetime": ["valid_days", "validity"],
        "repaid": ["settled", "cleared"],
        "taken": ["drawn", "portion"],
        "results": ["answers", "outcomes"],
    },
)
