def monthly_interest(balance: int, rate: int) -> int:
    """Return `rate` percent of `balance`, rounded up to a whole unit."""
    return (balance * rate + 99) // 100


def pay_down(cards: list[tuple[int, int]], budget: int, months: int) -> list[int]:
    """Return the balance of each (balance, percent a month) card after `months` months.

    Each month, every card first gains its `monthly_interest`. Then each gets the minimum
    payment of 10, or its balance if that is less. What remains of the monthly `budget` pays
    off cards from the highest rate down; among equal rates the earlier card goes first.
    Unspent money is not carried over. Raise ValueError if in some month the budget does not
    cover the minimum payments.
    """
    rates = [rate for _, rate in cards]
    balances = [balance for balance, _ in cards]
    priority = sorted(range(len(cards)), key=lambda card: (-rates[card], card))
    for _ in range(months):
        spare = budget
        for card, rate in enumerate(rates):
            owed = balances[card] + monthly_interest(balances[card], rate)
            minimum = min(owed, 10)
            balances[card] = owed - minimum
            spare -= minimum
        if spare < 0:
            raise ValueError("the budget does not cover the minimum payments")
        for card in priority:
            extra = min(spare, balances[card])
            balances[card] -= extra
            spare -= extra
    return balances


# ---- spec ----
import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def coin_by_coin(cards: list[tuple[int, int]], budget: int, months: int) -> list[int]:
    debts = [debt for debt, _ in cards]
    rates = [rate for _, rate in cards]
    for _ in range(months):
        grown = [math.ceil(d * Fraction(100 + r, 100)) for d, r in zip(debts, rates, strict=True)]
        debts = [owed - min(owed, 10) for owed in grown]
        coins = budget - sum(grown) + sum(debts)
        if coins < 0:
            raise ValueError
        for _ in range(min(coins, sum(debts))):
            unpaid = [card for card, debt in enumerate(debts) if debt]
            debts[min(unpaid, key=lambda card: (-rates[card], card))] -= 1
    return debts


def never_overpays(result: list[int], cards: Any, budget: int, months: int) -> bool:
    return len(result) == len(cards) and min(result, default=0) >= 0


SPEC = Spec(
    title="Debt paydown",
    description="A budgeting app puts spare money towards the dearest credit card first.",
    entry=pay_down,
    inputs=st.tuples(
        st.lists(
            st.tuples(st.integers(0, 200), st.sampled_from([1, 2, 5, 0])), min_size=1, max_size=4
        ),
        st.sampled_from([40, 50, 30, 29, 20, 75]),
        st.sampled_from([1, 2, 3, 4, 0]),
    ),
    examples=[
        (([(100, 1), (100, 5)], 50, 1), [91, 65]),
        (([(50, 2), (50, 2)], 30, 1), [31, 41]),
        (([(50, 2), (50, 2)], 19, 1), ValueError),
        (([(5, 1)], 20, 2), [0]),
    ],
    oracle=coin_by_coin,
    properties=[never_overpays],
    names={
        "pay_down": ["project_balances", "repay_cards"],
        "monthly_interest": ["interest_due", "finance_charge"],
        "spare": ["leftover", "unspent"],
        "priority": ["ranking", "dearest_first"],
        "extra": ["top_up", "overpayment"],
    },
    variants=[
        Variant(
            replace={
                "the earlier card": "the later card",
                "(-rates[card], card)": "(-rates[card], -card)",
            },
            examples=[
                (([(50, 2), (50, 2)], 30, 1), [41, 31]),
                (([(100, 1), (100, 5)], 50, 1), [91, 65]),
            ],
        ),
        Variant(
            replace={
                "payment of 10": "payment of 5",
                "min(owed, 10)": "min(owed, 5)",
                "29, 20, 75": "14, 10, 15",
            },
            examples=[
                (([(100, 1), (100, 5)], 50, 1), [96, 60]),
                (([(50, 2), (50, 2)], 9, 1), ValueError),
            ],
        ),
    ],
)
