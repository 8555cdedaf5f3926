import sqlite3

TABLE = "parcels"
LOCKERS = 2


class LockerBank:
    """Two lockers, each of which holds one parcel. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute(f"CREATE TABLE {TABLE} (code TEXT, recipient TEXT, stage TEXT)")

    def stage_of(self, barcode: str) -> str:
        """Return "expected", "stored", "collected", "returned" or "unknown"."""
        row = self.db.execute(f"SELECT stage FROM {TABLE} WHERE code = ?", (barcode,)).fetchone()
        return str(row[0]) if row else "unknown"

    def waiting_for(self, person: str) -> list[str]:
        """Return the sorted barcodes of the stored parcels that are addressed to `person`."""
        rows = self.db.execute(
            "SELECT code FROM parcels WHERE recipient = ? AND stage = 'stored'", (person,)
        )
        return sorted(row[0] for row in rows)

    def free_lockers(self) -> int:
        """Return how many lockers are empty."""
        used = self.db.execute(f"SELECT COUNT(*) FROM {TABLE} WHERE stage = 'stored'").fetchone()
        return LOCKERS - int(used[0])

    def announce(self, barcode: str, person: str) -> None:
        """Expect a parcel for `person`. A barcode can be announced only once."""
        if self.stage_of(barcode) != "unknown":
            raise ValueError("the barcode is in use")
        self.db.execute("INSERT INTO parcels VALUES (?, ?, 'expected')", (barcode, person))

    def store(self, barcode: str) -> int:
        """Put an expected parcel in an empty locker, and return how many are still empty."""
        if self.stage_of(barcode) != "expected" or self.free_lockers() == 0:
            raise ValueError("the parcel cannot be stored")
        self.db.execute("UPDATE parcels SET stage = 'stored' WHERE code = ?", (barcode,))
        return self.free_lockers()

    def collect(self, barcode: str, person: str) -> None:
        """Hand a stored parcel over. Only its recipient may collect it."""
        if barcode not in self.waiting_for(person):
            raise ValueError("no such parcel is waiting")
        self.db.execute(f"UPDATE {TABLE} SET stage = 'collected' WHERE code = ?", (barcode,))

    def send_back(self, barcode: str) -> None:
        """Return a parcel to its sender, which needs it to be expected or stored."""
        if self.stage_of(barcode) not in ("expected", "stored"):
            raise ValueError("the parcel is not ours to return")
        self.db.execute("UPDATE parcels SET stage = 'returned' WHERE code = ?", (barcode,))


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Shelf:
    def __init__(self) -> None:
        self.stages: dict[str, str] = {}
        self.people: dict[str, str] = {}

    def stage_of(self, code: str) -> str:
        return self.stages.get(code, "unknown")

    def waiting_for(self, who: str) -> list[str]:
        return sorted(c for c, p in self.people.items() if (p, self.stages[c]) == (who, "stored"))

    def announce(self, code: str, who: str) -> None:
        require(code not in self.stages)
        self.stages[code], self.people[code] = "expected", who

    def store(self, code: str) -> int:
        used = list(self.stages.values()).count("stored")
        require(self.stages.get(code) == "expected" and used < 2)
        self.stages[code] = "stored"
        return 1 - used

    def collect(self, code: str, who: str) -> None:
        require(self.stages.get(code) == "stored" and self.people[code] == who)
        self.stages[code] = "collected"

    def send_back(self, code: str) -> None:
        require(self.stages.get(code, "returned") not in ("returned", "collected"))
        self.stages[code] = "returned"


codes, people = texts("p1", "p2", "p3"), texts("ann")

SPEC = Spec(
    title="Parcel lockers",
    description="A bank of lockers follows each parcel from its announcement to its collection.",
    entry=LockerBank,
    inputs=call_lists(
        announce=(codes, people),
        store=(codes,),
        collect=(codes, people),
        send_back=(codes,),
        stage_of=(codes,),
        waiting_for=(people,),
    ),
    examples=[
        example(
            ("announce", "p1", "ann", None),
            ("store", "p1", 1),
            ("collect", "p1", "bo", REFUSED),
            ("collect", "p1", "ann", None),
        ),
        example(
            ("announce", "a", "x", None),
            ("announce", "b", "x", None),
            ("announce", "c", "x", None),
            ("store", "a", 1),
            ("store", "b", 0),
            ("store", "c", REFUSED),
        ),
    ],
    oracle=player(Shelf),
    names={
        "LockerBank": ["ParcelStation", "PickupPoint"],
        "barcode": ["tracking", "label"],
        "person": ["customer", "addressee"],
        "row": ["found", "record"],
        "LOCKERS": ["CAPACITY", "DOORS"],
    },
)
