def freight(weight: int, limit: int, repack: int) -> int:
    """Return the lowest cost of shipping `weight` kilos; all arguments are positive.

    A crate of at most `limit` kilos may go as it is, for 5 plus its weight squared.
    For `repack`, a crate of 2 kilos or more may be split into whole-kilo halves, as equal
    as possible, to which the same rules apply.
    """
    whole = 5 + weight * weight
    if weight == 1:
        return whole
    half = weight // 2
    split = repack + freight(half, limit, repack)
    split += freight(weight - half, limit, repack)
    if weight > limit:
        return split
    return min(whole, split)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def price_table(weight: int, limit: int, repack: int) -> int:
    table = {1: 6}
    for kilos in range(2, weight + 1):
        offers = [repack + table[kilos // 2] + table[(kilos + 1) // 2]]
        table[kilos] = min(offers + [5 + kilos**2] * (kilos <= limit))
    return table[weight]


def no_dearer_than_single_kilos(result: int, weight: int, limit: int, repack: int) -> bool:
    return weight < result <= 6 * weight + repack * (weight - 1)


SPEC = Spec(
    title="Crate freight",
    description="Heavy crates cost more per kilo, so it can pay to repack them into smaller ones.",
    entry=freight,
    inputs=st.tuples(st.integers(1, 30), st.integers(1, 9), st.integers(1, 25)),
    examples=[((1, 5, 3), 6), ((4, 4, 10), 21), ((5, 4, 10), 33), ((6, 9, 2), 30)],
    oracle=price_table,
    properties=[no_dearer_than_single_kilos],
    names={
        "freight": ["shipping_cost", "cheapest_freight"],
        "limit": ["max_kilos", "heaviest"],
        "repack": ["split_fee", "handling"],
        "half": ["lighter", "smaller"],
        "whole": ["intact", "as_is"],
    },
)
