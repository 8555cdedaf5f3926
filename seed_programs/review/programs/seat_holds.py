import sqlite3

SEATS = ("A1", "A2", "B1")
PRICE = 40


class BoxOffice:
    """Sells the seats A1, A2 and B1 at 40 each to named buyers. A refusal raises ValueError."""

    def __init__(self) -> None:
        self.started = False
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE seats (seat TEXT, patron TEXT, paid INTEGER)")
        self.db.executemany("INSERT INTO seats VALUES (?, '', 0)", [(place,) for place in SEATS])

    def booking(self, place: str) -> tuple[str, int] | None:
        """Return who has the seat ("" if nobody) and what was paid; None if it is no seat."""
        result = self.db.execute("SELECT patron, paid FROM seats WHERE seat = ?", (place,))
        return next(result, None)

    def seats_of(self, buyer: str) -> list[str]:
        """Return the seats that `buyer` holds or has bought, sorted."""
        result = self.db.execute("SELECT seat FROM seats WHERE patron = ?", (buyer,))
        return sorted(row[0] for row in result)

    def hold(self, place: str, buyer: str) -> None:
        """Hold a free seat for `buyer`. No hold is taken once the show has started."""
        if self.started or self.booking(place) != ("", 0):
            raise ValueError("the seat cannot be held")
        self.db.execute("UPDATE seats SET patron = ? WHERE seat = ?", (buyer, place))

    def buy(self, place: str, buyer: str) -> None:
        """Pay for a seat that `buyer` holds and has not paid for."""
        if self.booking(place) != (buyer, 0) or not buyer:
            raise ValueError("the buyer has no hold on the seat")
        self.db.execute(f"UPDATE seats SET paid = {PRICE} WHERE seat = ?", (place,))

    def refund(self, place: str, buyer: str) -> int:
        """Before the show, free a seat that `buyer` has paid for, and return its price."""
        if self.started:
            raise ValueError("the show has started")
        if self.booking(place) != (buyer, PRICE):
            raise ValueError("the buyer has not paid for the seat")
        self.db.execute("UPDATE seats SET patron = '', paid = 0 WHERE seat = ?", (place,))
        return PRICE

    def drop_holds(self, buyer: str) -> int:
        """Free the unpaid seats of `buyer`, and return how many there were."""
        result = self.db.execute(
            "UPDATE seats SET patron = '' WHERE paid = 0 AND patron = ?", (buyer,)
        )
        return result.rowcount

    def start_show(self) -> int:
        """Start the show, which can happen only once, and return the number of seats sold."""
        if self.started:
            raise ValueError("the show is running")
        self.started = True
        return len(self.db.execute(f"SELECT 1 FROM seats WHERE paid = {PRICE}").fetchall())


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Plan:
    def __init__(self) -> None:
        self.held: dict[str, str] = {}
        self.sold: dict[str, str] = {}
        self.open = True

    def seats_of(self, who: str) -> list[str]:
        return sorted(seat for seat, patron in (self.held | self.sold).items() if patron == who)

    def hold(self, seat: str, who: str) -> None:
        require(self.open and seat in {"A1", "A2", "B1"} - {*self.held, *self.sold})
        self.held[seat] = who

    def buy(self, seat: str, who: str) -> None:
        require(self.held.get(seat) == who)
        self.sold[seat] = self.held.pop(seat)

    def refund(self, seat: str, who: str) -> int:
        require(self.open and self.sold.get(seat) == who)
        del self.sold[seat]
        return 40

    def drop_holds(self, who: str) -> int:
        before = len(self.held)
        self.held = {seat: patron for seat, patron in self.held.items() if patron != who}
        return before - len(self.held)

    def start_show(self) -> int:
        require(self.open)
        self.open = False
        return len(self.sold)


seats, patrons = texts("A1", "A2"), texts("noor")

SPEC = Spec(
    title="Seat holds",
    description="A box office holds seats, sells them and refunds them until the show starts.",
    entry=BoxOffice,
    inputs=call_lists(
        hold=(seats, patrons),
        buy=(seats, patrons),
        refund=(seats, patrons),
        drop_holds=(patrons,),
        seats_of=(patrons,),
        start_show=(),
    ),
    examples=[
        example(
            ("hold", "A1", "noor", None),
            ("buy", "A1", "noor", None),
            ("refund", "A1", "noor", 40),
            ("hold", "Z9", "noor", REFUSED),
        ),
        example(
            ("hold", "A1", "x", None),
            ("hold", "B1", "x", None),
            ("buy", "A1", "x", None),
            ("start_show", 1),
            ("refund", "A1", "x", REFUSED),
            ("drop_holds", "x", 1),
        ),
    ],
    oracle=player(Plan),
    names={
        "BoxOffice": ["TicketDesk", "Theatre"],
        "place": ["spot", "number"],
        "buyer": ["guest", "customer"],
        "result": ["cursor", "reply"],
        "PRICE": ["FARE", "SEAT_PRICE"],
    },
)
