def apply_discount(cents: int, percent: int) -> int:
    """Return `cents` less a discount of `percent` percent, itself rounded down to a cent."""
    return cents - cents * percent // 100


def checkout_total(prices: list[int], percent: int, voucher: int) -> int:
    """Return what a customer pays for items with these `prices`, in cents.

    The discount of `percent` (0 to 100) applies to the sum of the prices. The `voucher`,
    in cents, comes off after that. A voucher gives no change: the total is never below 0.
    """
    total = apply_discount(sum(prices), percent) - voucher
    if total < 0:
        return 0
    return total


# ---- spec ----
import math
from fractions import Fraction

from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def round_the_rest_up(prices: list[int], percent: int, voucher: int) -> int:
    owed = math.ceil(Fraction(100 - percent, 100) * sum(prices))
    return owed - min(voucher, owed)


SPEC = Spec(
    title="Discount calculator",
    description="A till works out a basket's total after a discount and a voucher.",
    entry=checkout_total,
    inputs=st.tuples(
        st.lists(st.integers(50, 3000), min_size=1, max_size=4),
        st.sampled_from([10, 0, 5, 15, 25, 33, 50, 100]),
        st.sampled_from([0, 250, 500, 1000, 2000]),
    ),
    examples=[
        (([1200, 300], 0, 500), 1000),
        (([2000], 25, 0), 1500),
        (([999, 450], 10, 250), 1055),
        (([300], 0, 500), 0),
    ],
    oracle=round_the_rest_up,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="easy",
        flaws=[
            Flaw("logic_error", "cents - cents", "cents + cents"),
            Flaw("edge_case", "    if total < 0:\n        return 0\n", ""),
        ],
    ),
)
