import sqlite3

CEILING = 100
BALANCE = "SELECT COALESCE(SUM(change), 0) FROM entries"


class GiftCards:
    """Prepaid cards that hold at most 100. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE cards (id TEXT, mode TEXT)")
        self.db.execute("CREATE TABLE entries (id TEXT, change INTEGER)")

    def activate(self, card: str) -> None:
        """Make an empty, active card. A card cannot be activated a second time."""
        if self.mode_of(card) != "missing":
            raise ValueError("the card exists")
        self.db.execute("INSERT INTO cards VALUES (?, 'active')", (card,))

    def top_up(self, card: str, amount: int) -> int:
        """Add a positive `amount` to an active card that has room; return the balance."""
        if amount <= 0:
            raise ValueError("the amount must be positive")
        if self.mode_of(card) != "active" or self.balance(card) + amount > CEILING:
            raise ValueError("the card cannot take the amount")
        self.db.execute("INSERT INTO entries VALUES (?, ?)", (card, amount))
        return self.balance(card)

    def spend(self, card: str, amount: int) -> int:
        """Take a positive `amount` from an active card that covers it; return the balance."""
        if amount < 1:
            raise ValueError("there is nothing to pay")
        if self.mode_of(card) != "active":
            raise ValueError("the card is not active")
        if amount > self.balance(card):
            raise ValueError("the balance is too low")
        self.db.execute(f"INSERT INTO entries VALUES (?, {-amount:d})", (card,))
        return self.balance(card)

    def block(self, card: str) -> None:
        """Block a card, which must be active."""
        if self.mode_of(card) != "active":
            raise ValueError("only an active card can be blocked")
        self.db.execute("UPDATE cards SET mode = 'blocked' WHERE id = ?", (card,))

    def cash_out(self, card: str) -> int:
        """Empty a card, which must be blocked, and return what was on it."""
        owed = self.balance(card)
        if self.mode_of(card) != "blocked":
            raise ValueError("the card must be blocked first")
        self.db.execute("DELETE FROM entries WHERE id = ?", (card,))
        return owed

    def balance(self, card: str) -> int:
        """Return what is on the card; an unknown one has 0."""
        return int(self.db.execute(f"{BALANCE} WHERE id = ?", (card,)).fetchone()[0])

    def mode_of(self, card: str) -> str:
        """Return "active", "blocked" or "missing"."""
        modes = self.db.execute("SELECT mode FROM cards WHERE id = ?", (card,)).fetchall()
        return str(modes[0][0]) if modes else "missing"


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Wallet:
    def __init__(self) -> None:
        self.active: dict[str, int] = {}
        self.blocked: dict[str, int] = {}

    def balance(self, card: str) -> int:
        return (self.active | self.blocked).get(card, 0)

    def activate(self, card: str) -> None:
        require(card not in self.active | self.blocked)
        self.active[card] = 0

    def top_up(self, card: str, amount: int) -> int:
        require(amount != 0 and card in self.active and 0 <= self.active[card] + amount <= 100)
        self.active[card] += amount
        return self.active[card]

    def spend(self, card: str, amount: int) -> int:
        return self.top_up(card, -amount)

    def block(self, card: str) -> None:
        require(card in self.active)
        self.blocked[card] = self.active.pop(card)

    def cash_out(self, card: str) -> int:
        require(card in self.blocked)
        owed, self.blocked[card] = self.blocked[card], 0
        return owed


cards, amounts = texts("gc1"), [10, 50, 51, 100, 0]

SPEC = Spec(
    title="Gift cards",
    description="A shop's gift cards are topped up and spent, and cashed out once blocked.",
    entry=GiftCards,
    inputs=call_lists(
        activate=(cards,),
        top_up=(cards, amounts),
        spend=(cards, amounts),
        block=(cards,),
        cash_out=(cards,),
        balance=(cards,),
    ),
    examples=[
        example(
            ("activate", "g", None),
            ("top_up", "g", 60, 60),
            ("top_up", "g", 41, REFUSED),
            ("spend", "g", 60, 0),
        ),
        example(
            ("activate", "g", None),
            ("top_up", "g", 30, 30),
            ("block", "g", None),
            ("spend", "g", 5, REFUSED),
            ("cash_out", "g", 30),
            ("balance", "g", 0),
        ),
    ],
    oracle=player(Wallet),
    names={
        "GiftCards": ["CardLedger", "Vouchers"],
        "card": ["serial", "number"],
        "amount": ["value", "cents"],
        "owed": ["payout", "rest"],
        "CEILING": ["MAX_BALANCE", "CAP"],
    },
)
