TAX_BANDS = ((300, 40), (100, 20))
PROTECTED_PAY = 120


def income_tax(taxable: int) -> int:
    """Return the tax on `taxable` pay, rounded down once.

    The first 100 are free, the part from 100 to 300 is taxed at 20%, and the rest at 40%.
    """
    hundredths = 0
    for threshold, percent in TAX_BANDS:
        if taxable > threshold:
            hundredths += (taxable - threshold) * percent
            taxable = threshold
    return hundredths // 100


def attachable(disposable: int, dependants: int) -> int:
    """Return the most that creditors may take from `disposable` pay.

    That is half of it, rounded down, but they must leave the worker 120, plus 25 for each
    dependant. It is never negative.
    """
    protected = PROTECTED_PAY + 25 * dependants
    return max(0, min(disposable // 2, disposable - protected))


def share_out(pool: int, orders: list[tuple[int, int]]) -> list[int]:
    """Return what each of the (rank, positive claim) `orders` gets from `pool`, in their order.

    Lower ranks are paid first, in full if possible. The first rank that cannot be paid in full
    shares what is left in proportion to its claims, each share rounded down. Higher ranks then
    get nothing, and what the rounding leaves over stays with the worker.
    """
    payments = [0] * len(orders)
    for rank in sorted({order[0] for order in orders}):
        claims = {index: claim for index, (own, claim) in enumerate(orders) if own == rank}
        claimed = sum(claims.values())
        funded = min(pool, claimed)
        for index, claim in claims.items():
            payments[index] = claim * funded // claimed
        pool -= funded
    return payments


def payslip(
    gross: int, pension_percent: int, dependants: int, orders: list[tuple[int, int]]
) -> tuple[int, list[int], int]:
    """Return (tax, payment for each court order, take-home pay), in whole currency units.

    The pension is `pension_percent` of `gross`, rounded down, and is not taxed. Disposable pay
    is gross less pension and tax. The court orders share its attachable part.
    """
    taxable = gross - gross * pension_percent // 100
    tax = income_tax(taxable)
    disposable = taxable - tax
    withheld = share_out(attachable(disposable, dependants), orders)
    return tax, withheld, disposable - sum(withheld)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def coin_by_coin(gross: int, pension_percent: int, dependants: int, orders: Any) -> Any:
    base = -(-gross * (100 - pension_percent) // 100)
    levy = sum(20 * (coin >= 100) + 20 * (coin >= 300) for coin in range(base)) // 100
    net = base - levy
    pot = sum(2 * n <= net and net - n >= 120 + 25 * dependants for n in range(1, net))
    paid = []
    for level, asked in orders:
        left = max(0, pot - sum(c for r, c in orders if r < level))
        paid.append(min(asked, asked * left // sum(c for r, c in orders if r == level)))
    return levy, paid, net - sum(paid)


def worker_keeps_half(
    result: Any, gross: int, pension_percent: int, dependants: int, orders: Any
) -> bool:
    return bool(0 <= sum(result[1]) <= result[2])


SPEC = Spec(
    title="Payslip with court orders",
    description="Payroll deducts pension, tax and ranked wage garnishments from a week's pay.",
    entry=payslip,
    inputs=st.tuples(
        st.integers(50, 600),
        st.integers(0, 10),
        st.integers(0, 3),
        st.lists(st.tuples(st.integers(1, 3), st.integers(1, 90)), min_size=1, max_size=5),
    ),
    examples=[
        ((400, 0, 0, [(2, 100), (1, 100)]), (80, [60, 100], 160)),
        ((200, 10, 1, [(1, 10), (1, 30), (2, 5)]), (16, [4, 14, 0], 146)),
        ((90, 0, 0, [(1, 10)]), (0, [0], 90)),
    ],
    oracle=coin_by_coin,
    properties=[worker_keeps_half],
    names={
        "payslip": ["net_pay_statement", "weekly_payslip"],
        "share_out": ["pay_creditors", "split_by_rank"],
        "pool": ["budget", "fund"],
        "funded": ["covered", "payable"],
        "withheld": ["garnished", "deductions"],
    },
    variants=[
        Variant(
            replace={"120": "150"},
            examples=[
                ((200, 0, 0, [(1, 99)]), (20, [30], 150)),
                ((150, 0, 0, [(1, 9)]), (10, [0], 140)),
            ],
        ),
        Variant(
            replace={"25": "40"},
            examples=[
                ((200, 0, 1, [(1, 99)]), (20, [20], 160)),
                ((200, 0, 2, [(1, 9)]), (20, [0], 180)),
            ],
        ),
    ],
)
