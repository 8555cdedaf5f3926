import math
from typing import NamedTuple


class Carrier(NamedTuple):
    """A carrier's terms. Lengths are in centimetres, and prices in cents."""

    label: str
    max_length: int
    pickup: int
    per_kilo: int


def chargeable_kilos(sides: list[int], grams: int) -> int:
    """Return the greater of actual and volumetric weight, in started kilograms.

    The volumetric weight is one kilogram per 5,000 cubic centimetres.
    """
    return max(math.ceil(grams / 1000), math.ceil(math.prod(sides) / 5000))


def is_bulky(sides: list[int]) -> bool:
    """Tell whether the longest side plus twice each of the other two exceeds 120."""
    shortest, middle, longest = sorted(sides)
    return longest + 2 * (shortest + middle) > 120


def quote(carrier: Carrier, parcels: list[tuple[list[int], int]]) -> int | None:
    """Return the carrier's price, or None if any side of a parcel is over its maximum length.

    The price is the pickup fee, once, plus the rate for each parcel's chargeable kilos. The
    first bulky parcel travels without a surcharge, and each further one adds 35.
    """
    kilos = 0
    bulky = 0
    for sides, grams in parcels:
        if max(sides) > carrier.max_length:
            return None
        kilos += chargeable_kilos(sides, grams)
        if is_bulky(sides):
            bulky += 1
    return carrier.pickup + kilos * carrier.per_kilo + 35 * max(0, bulky - 1)


def choose_carrier(
    parcels: list[tuple[list[int], int]], terms: list[tuple[str, int, int, int]]
) -> tuple[str, int] | None:
    """Return (label, price) of the cheapest carrier that takes all `parcels`, or None.

    There is at least one parcel, given as (three sides in any order, grams). `terms` holds
    (label, maximum length, pickup fee, rate per kilo). On a tie the carrier listed first wins.
    The arguments are not changed.
    """
    best = None
    for row in terms:
        carrier = Carrier(*row)
        price = quote(carrier, parcels)
        if price is not None and (best is None or price < best[1]):
            best = (carrier.label, price)
    return best


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def rank_all_offers(parcels: Any, terms: Any) -> Any:
    weight = sum(
        next(k for k in range(99) if k * 1000 >= g and k * 5000 >= a * b * c)
        for (a, b, c), g in parcels
    )
    extra = sum([35 for dims, _ in parcels if 2 * sum(dims) - max(dims) > 120][1:])
    reach = max(side for dims, _ in parcels for side in dims)
    offers = [(who, fee + weight * rate + extra) for who, cap, fee, rate in terms if cap >= reach]
    return min(offers, key=lambda offer: offer[1], default=None)


def winner_takes_every_parcel(result: Any, parcels: Any, terms: Any) -> bool:
    return result is None or all(
        max(dims) <= t[1] for t in terms if t[0] == result[0] for dims, _ in parcels
    )


a_parcel = st.tuples(
    st.lists(st.sampled_from([20, 10, 25, 30, 40, 21, 41]), min_size=3, max_size=3),
    st.sampled_from([1000, 1001, 3000, 5001]) | st.integers(1, 9000),
)
an_offer = st.tuples(
    st.sampled_from([50, 40, 30, 60]), st.sampled_from([10, 20, 30]), st.sampled_from([2, 3, 5])
)

SPEC = Spec(
    title="Choosing a parcel carrier",
    description="A dispatch desk compares carriers' prices for a consignment of parcels.",
    entry=choose_carrier,
    inputs=st.tuples(
        st.lists(a_parcel, min_size=1, max_size=4),
        st.lists(an_offer, min_size=1, max_size=4).map(
            lambda rows: [("pqrs"[i], *r) for i, r in enumerate(rows)]
        ),
    ),
    examples=[
        (([([20, 10, 30], 500)], [("p", 30, 10, 5), ("q", 50, 16, 2)]), ("p", 20)),
        (
            ([([30, 30, 30], 100), ([20, 41, 20], 7001)], [("p", 40, 1, 1), ("q", 50, 10, 2)]),
            ("q", 73),
        ),
        (([([10, 10, 41], 100)], [("p", 40, 10, 2)]), None),
    ],
    oracle=rank_all_offers,
    properties=[winner_takes_every_parcel],
    keeps_arguments=True,
    names={
        "choose_carrier": ["cheapest_carrier", "best_shipping_offer"],
        "parcels": ["consignment", "boxes"],
        "sides": ["dimensions", "edges"],
        "terms": ["rate_cards", "contracts"],
        "best": ["winner", "cheapest_so_far"],
    },
)
