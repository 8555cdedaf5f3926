class CardAccount:
    """A credit line on which merchants place holds and later capture them."""

    def __init__(self, credit_line: int) -> None:
        """Start without holds or charges."""
        self.credit_line = credit_line
        self.holds: dict[str, int] = {}
        self.charged: dict[str, int] = {}

    def available(self) -> int:
        """Return the credit line minus all holds and charges, which may be negative."""
        return self.credit_line - sum(self.holds.values()) - sum(self.charged.values())

    def hold(self, merchant: str, cents: int) -> bool:
        """Set the merchant's hold to `cents`, replacing any earlier one.

        Refuse if that would leave less than 0 available, unless it lowers an existing hold.
        """
        increase = cents - self.holds.get(merchant, 0)
        if increase >= 0 and increase > self.available():
            return False
        self.holds[merchant] = cents
        return True

    def capture(self, merchant: str, cents: int) -> bool:
        """Add `cents` to the merchant's charges and release the whole hold.

        Refuse if there is no hold, or if `cents` is more than 120% of it. The margin is for
        tips, and is allowed even if it overdraws the credit line.
        """
        if merchant not in self.holds or cents * 100 > self.holds[merchant] * 120:
            return False
        del self.holds[merchant]
        self.charged[merchant] = self.charged.get(merchant, 0) + cents
        return True

    def refund(self, merchant: str, cents: int) -> bool:
        """Take `cents` off the merchant's charges. Refuse if they are less than that."""
        if cents > self.charged.get(merchant, 0):
            return False
        self.charged[merchant] -= cents
        return True


def play_card(credit_line: int, calls: list[tuple[str, str, int]]) -> list[tuple[bool, int]]:
    """Return (accepted, available afterwards) for each call on a new account.

    A call is ("hold", "capture" or "refund", merchant, positive cents).
    A refused call changes nothing.
    """
    account = CardAccount(credit_line)
    handlers = {"hold": account.hold, "capture": account.capture, "refund": account.refund}
    statement = []
    for action, merchant, cents in calls:
        accepted = handlers[action](merchant, cents)
        statement.append((accepted, account.available()))
    return statement


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def from_a_journal(credit_line: int, calls: list[tuple[str, str, int]]) -> Any:
    journal: list[tuple[str, int, int]] = []
    log = []
    for kind, who, n in calls:
        held = sum(h for m, h, _ in journal if m == who)
        paid = sum(c for m, _, c in journal if m == who)
        free = credit_line - sum(h + c for _, h, c in journal)
        ok, dh, dc = {
            "hold": (n < held or free + held - n >= 0, n - held, 0),
            "capture": (n * 100 <= held * 120, -held, n),
            "refund": (n <= paid, 0, -n),
        }[kind]
        if ok:
            journal.append((who, dh, dc))
        log.append((ok, free - ok * (dh + dc)))
    return log


def never_above_the_line(result: Any, credit_line: int, calls: Any) -> bool:
    return all(row[1] <= credit_line for row in result)


def visit(kinds: list[str], who: str, sums: list[int]) -> list[tuple[str, str, int]]:
    return [(kind, who, n) for kind, n in zip(kinds, sums, strict=False)]


visits = st.builds(
    visit,
    st.sampled_from(
        [
            ["hold"],
            ["hold", "capture"],
            ["hold", "capture", "refund"],
            ["capture"],
            ["refund"],
            ["hold", "hold"],
        ]
    ),
    st.sampled_from("ab"),
    st.lists(st.sampled_from([10, 12, 5, 6, 11, 13]) | st.integers(1, 15), min_size=3, max_size=3),
)

SPEC = Spec(
    title="Card holds and captures",
    description="A card issuer tracks authorisation holds, their capture, and refunds.",
    entry=play_card,
    inputs=st.tuples(
        st.integers(10, 30),
        st.lists(visits, min_size=2, max_size=5).map(lambda vs: [c for v in vs for c in v]),
    ),
    examples=[
        (
            (10, [("hold", "a", 10), ("capture", "a", 13), ("capture", "a", 12)]),
            [(True, 0), (False, 0), (True, -2)],
        ),
        (
            (20, [("hold", "a", 15), ("hold", "b", 6), ("hold", "a", 20)]),
            [(True, 5), (False, 5), (True, 0)],
        ),
        (
            (20, [("hold", "a", 9), ("capture", "a", 5), ("refund", "a", 6), ("refund", "a", 5)]),
            [(True, 11), (True, 15), (False, 15), (True, 20)],
        ),
    ],
    oracle=from_a_journal,
    properties=[never_above_the_line],
    names={
        "play_card": ["run_card_calls", "replay_authorisations"],
        "merchant": ["payee", "shop"],
        "increase": ["extra", "raised_by"],
        "handlers": ["operations", "methods"],
        "statement": ["outcomes", "responses"],
    },
    variants=[
        Variant(
            replace={"120": "110"},
            examples=[
                ((10, [("hold", "a", 10), ("capture", "a", 12)]), [(True, 0), (False, 0)]),
                ((10, [("hold", "a", 10), ("capture", "a", 11)]), [(True, 0), (True, -1)]),
            ],
        ),
        Variant(
            replace={
                "more than 120% of it": "120% of it or more",
                "cents * 100 >": "cents * 100 >=",
                "n * 100 <=": "n * 100 <",
            },
            examples=[
                ((20, [("hold", "a", 10), ("capture", "a", 12)]), [(True, 10), (False, 10)]),
                ((20, [("hold", "a", 10), ("capture", "a", 11)]), [(True, 10), (True, 9)]),
            ],
        ),
    ],
)
