from decimal import ROUND_HALF_DOWN, Decimal


def cash_due(prices: list[str], voucher: str, coin: str) -> str:
    """Return the cash to collect, as text with two decimals.

    All amounts are decimal text with two places. The `voucher` comes off the sum of `prices`,
    but the bill never goes below zero. The bill is then rounded to the nearest multiple of
    `coin` (positive); an exact half goes down.
    """
    bill = sum(Decimal(price) for price in prices) - Decimal(voucher)
    if bill <= 0:
        return "0.00"
    step = Decimal(coin)
    coins = (bill / step).to_integral_value(ROUND_HALF_DOWN)
    return f"{coins * step:.2f}"


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec


def as_text(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def as_cents(text: str) -> int:
    return int(text.replace(".", ""))


def nearest_pile(prices: list[str], voucher: str, coin: str) -> str:
    owed = max(0, sum(map(as_cents, prices)) - as_cents(voucher))
    piles = range(0, owed + 200, as_cents(coin))
    return as_text(min(piles, key=lambda pile: abs(pile - owed)))


def payable_in_coins(result: str, prices: list[str], voucher: str, coin: str) -> bool:
    return as_cents(result) % as_cents(coin) == 0


SPEC = Spec(
    title="Cash rounding at the till",
    description="A shop rounds cash bills to the smallest coin in circulation.",
    entry=cash_due,
    inputs=st.tuples(
        st.lists(st.integers(1, 400).map(as_text), max_size=5),
        st.integers(0, 150).map(as_text),
        st.sampled_from(["0.02", "0.05", "0.10", "0.50"]),
    ),
    examples=[
        ((["1.02", "2.01"], "0.00", "0.05"), "3.05"),
        ((["2.15"], "1.00", "0.10"), "1.10"),
        ((["0.40"], "1.00", "0.05"), "0.00"),
    ],
    oracle=nearest_pile,
    properties=[payable_in_coins],
    names={
        "cash_due": ["cash_total", "amount_to_collect"],
        "prices": ["basket", "line_amounts"],
        "voucher": ["coupon", "gift_credit"],
        "bill": ["owed_amount", "net_total"],
        "step": ["increment", "unit"],
    },
)
