import sqlite3

BUDGET = 100
TOTAL = "SELECT COALESCE(SUM(cents), 0) FROM claims"


class ClaimBook:
    """Expense claims against a budget of 100. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE claims (ref TEXT, who TEXT, cents INTEGER, step TEXT)")

    def _claim(self, receipt: str) -> tuple[str, int, str]:
        """Return a claim's author, amount and step; the step of an unknown one is "none"."""
        cursor = self.db.execute("SELECT who, cents, step FROM claims WHERE ref = ?", (receipt,))
        return cursor.fetchone() or ("", 0, "none")

    def remaining(self) -> int:
        """Return the budget less all approved and paid claims."""
        cursor = self.db.execute(TOTAL + " WHERE step IN ('approved', 'paid')")
        return BUDGET - int(cursor.fetchone()[0])

    def paid_to(self, employee: str) -> int:
        """Return the sum that has been paid out to `employee`."""
        cursor = self.db.execute(f"{TOTAL} WHERE step = 'paid' AND who = ?", (employee,))
        return int(cursor.fetchone()[0])

    def submit(self, receipt: str, employee: str, amount: int) -> None:
        """File a claim for a positive `amount`. A receipt cannot be in the book twice."""
        if amount <= 0:
            raise ValueError("the amount must be positive")
        if self._claim(receipt)[2] != "none":
            raise ValueError("the receipt has been claimed")
        self.db.execute("INSERT INTO claims VALUES (?, ?, ?, 'filed')", (receipt, employee, amount))

    def approve(self, receipt: str, manager: str) -> int:
        """Approve another person's filed claim if the budget covers it; return what is left."""
        author, amount, phase = self._claim(receipt)
        if phase != "filed" or author == manager:
            raise ValueError("the claim cannot be approved by this manager")
        if amount > self.remaining():
            raise ValueError("the budget is spent")
        self.db.execute("UPDATE claims SET step = 'approved' WHERE ref = ?", (receipt,))
        return self.remaining()

    def pay(self, receipt: str) -> int:
        """Pay a claim that is approved and not yet paid, and return its amount."""
        if self._claim(receipt)[2] != "approved":
            raise ValueError("the claim is not due")
        self.db.execute("UPDATE claims SET step = 'paid' WHERE ref = ?", (receipt,))
        return self._claim(receipt)[1]

    def retract(self, receipt: str, employee: str) -> None:
        """Let its author delete a claim that has been filed but not approved."""
        if self._claim(receipt)[0] != employee or self._claim(receipt)[2] != "filed":
            raise ValueError("the claim cannot be retracted")
        self.db.execute("DELETE FROM claims WHERE ref = ?", (receipt,))


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Trays:
    def __init__(self) -> None:
        self.filed: dict[str, tuple[str, int]] = {}
        self.approved: dict[str, tuple[str, int]] = {}
        self.paid: dict[str, tuple[str, int]] = {}
        self.left = 100

    def paid_to(self, who: str) -> int:
        return sum(cents for author, cents in self.paid.values() if author == who)

    def submit(self, ref: str, who: str, cents: int) -> None:
        require(cents > 0 and ref not in self.filed | self.approved | self.paid)
        self.filed[ref] = who, cents

    def approve(self, ref: str, who: str) -> int:
        require(ref in self.filed and self.filed[ref][0] != who and self.filed[ref][1] <= self.left)
        self.approved[ref] = self.filed.pop(ref)
        self.left -= self.approved[ref][1]
        return self.left

    def pay(self, ref: str) -> int:
        require(ref in self.approved)
        self.paid[ref] = self.approved.pop(ref)
        return self.paid[ref][1]

    def retract(self, ref: str, who: str) -> None:
        require(ref in self.filed and self.filed[ref][0] == who)
        del self.filed[ref]


refs, staff = texts("r1"), texts("uma", "lee")

SPEC = Spec(
    title="Expense claims",
    description="Employees file expense claims, which others approve within a budget.",
    entry=ClaimBook,
    inputs=call_lists(
        submit=(refs, staff, [30, 60, 0, 100, 101]),
        approve=(refs, staff),
        pay=(refs,),
        retract=(refs, staff),
        paid_to=(staff,),
    ),
    examples=[
        example(
            ("submit", "r1", "uma", 60, None),
            ("approve", "r1", "uma", REFUSED),
            ("approve", "r1", "lee", 40),
            ("pay", "r1", 60),
            ("paid_to", "uma", 60),
        ),
        example(
            ("submit", "r1", "uma", 101, None),
            ("approve", "r1", "lee", REFUSED),
            ("retract", "r1", "uma", None),
        ),
    ],
    oracle=player(Trays),
    names={
        "ClaimBook": ["Expenses", "ClaimLedger"],
        "receipt": ["slip", "number"],
        "employee": ["claimant", "person"],
        "manager": ["approver", "signer"],
        "cursor": ["rows", "found"],
    },
)
