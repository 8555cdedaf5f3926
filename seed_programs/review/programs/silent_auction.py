import sqlite3

STEP = 5
BEST_FIRST = "ORDER BY amount DESC LIMIT 1"


class Auction:
    """A silent auction of named lots. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE lots (name TEXT, seller TEXT, open INTEGER)")
        self.db.execute("CREATE TABLE bids (lot TEXT, bidder TEXT, amount INTEGER)")

    def offer(self, item: str, guest: str) -> None:
        """Put `item` up for sale. A lot's name must not be on the list, open or closed."""
        if self._lot(item):
            raise ValueError("the lot is listed already")
        self.db.execute("INSERT INTO lots VALUES (?, ?, 1)", (item, guest))

    def bid(self, item: str, guest: str, price: int) -> None:
        """Bid on an open lot of another guest's, at least 5 above the best bid so far."""
        listing = self._lot(item)
        if not listing or not listing[0][1] or listing[0][0] == guest:
            raise ValueError("the lot is not open to this guest")
        if price < self.best(item)[1] + STEP:
            raise ValueError("the bid is too low")
        self.db.execute("INSERT INTO bids VALUES (?, ?, ?)", (item, guest, price))

    def withdraw(self, item: str, guest: str) -> None:
        """Let the seller take an open lot off the list, as long as nobody has bid on it."""
        if self._lot(item) != [(guest, 1)] or self.best(item)[1] > 0:
            raise ValueError("the lot cannot be withdrawn")
        self.db.execute("DELETE FROM lots WHERE name = ?", (item,))

    def hammer(self, item: str, guest: str) -> tuple[str, int]:
        """Let the seller close an open lot, and return its best bid."""
        if self._lot(item) != [(guest, 1)]:
            raise ValueError("the guest has no such open lot")
        self.db.execute("UPDATE lots SET open = 0 WHERE name = ?", (item,))
        return self.best(item)

    def best(self, item: str) -> tuple[str, int]:
        """Return the highest bidder and the bid, or ("", 0) if there is none."""
        top = self.db.execute(
            f"SELECT bidder, amount FROM bids WHERE lot = ? {BEST_FIRST}", (item,)
        ).fetchone()
        return (top[0], top[1]) if top else ("", 0)

    def bids_by(self, guest: str) -> int:
        """Count the bids that `guest` has made on all lots."""
        return len(self.db.execute("SELECT 1 FROM bids WHERE bidder = ?", (guest,)).fetchall())

    def _lot(self, item: str) -> list[tuple[str, int]]:
        """Return the lot's seller and whether it is open, in a list that may be empty."""
        return self.db.execute("SELECT seller, open FROM lots WHERE name = ?", (item,)).fetchall()


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Sheets:
    def __init__(self) -> None:
        self.sellers: dict[str, str] = {}
        self.closed: set[str] = set()
        self.tops: dict[str, tuple[str, int]] = {}
        self.bidders: list[str] = []

    def best(self, lot: str) -> tuple[str, int]:
        return self.tops.get(lot, ("", 0))

    def bids_by(self, who: str) -> int:
        return self.bidders.count(who)

    def offer(self, lot: str, who: str) -> None:
        require(lot not in self.sellers)
        self.sellers[lot] = who

    def bid(self, lot: str, who: str, price: int) -> None:
        require(self.sellers.get(lot, who) != who and lot not in self.closed)
        require(price - self.best(lot)[1] >= 5)
        self.tops[lot] = who, price
        self.bidders.append(who)

    def withdraw(self, lot: str, who: str) -> None:
        require(self.sellers.get(lot) == who and lot not in {*self.closed, *self.tops})
        del self.sellers[lot]

    def hammer(self, lot: str, who: str) -> tuple[str, int]:
        require(self.sellers.get(lot) == who and lot not in self.closed)
        self.closed.add(lot)
        return self.best(lot)


lots, guests = texts("vase"), texts("ida", "max")

SPEC = Spec(
    title="Silent auction",
    description="Guests offer lots and outbid each other until the seller closes the lot.",
    entry=Auction,
    inputs=call_lists(
        offer=(lots, guests),
        bid=(lots, guests, range(3, 21)),
        withdraw=(lots, guests),
        hammer=(lots, guests),
        best=(lots,),
        bids_by=(guests,),
    ),
    examples=[
        example(
            ("offer", "vase", "ida", None),
            ("bid", "vase", "max", 5, None),
            ("bid", "vase", "jo", 9, REFUSED),
            ("withdraw", "vase", "ida", REFUSED),
            ("hammer", "vase", "ida", ("max", 5)),
        ),
        example(
            ("offer", "rug", "ida", None),
            ("bid", "rug", "ida", 9, REFUSED),
            ("withdraw", "rug", "ida", None),
        ),
    ],
    oracle=player(Sheets),
    names={
        "Auction": ["CharitySale", "BidBook"],
        "item": ["title", "ware"],
        "guest": ["party", "user"],
        "price": ["offered", "cents"],
        "STEP": ["INCREMENT", "MIN_RAISE"],
    },
)
