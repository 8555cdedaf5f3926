from dataclasses import dataclass


@dataclass
class Instalment:
    """What is still unpaid of one scheduled payment."""

    due_day: int
    interest: int
    principal: int
    fee: int = 0


def add_late_fees(instalments: list[Instalment], today: int) -> None:
    """Set a fee on each instalment that is more than 5 days overdue on `today`.

    The fee is a tenth of its interest plus principal, rounded down, but at least 2.
    """
    for item in instalments:
        if today - item.due_day > 5:
            item.fee = max(2, (item.interest + item.principal) // 10)


def settle_arrears(due: list[Instalment], cash: int) -> int:
    """Pay off the `due` instalments, which come oldest first, and return the cash left.

    The interest of all of them is paid first, oldest first. Then each in turn, oldest first,
    has its fee and its principal paid.
    """
    for item in due:
        paid = min(cash, item.interest)
        item.interest -= paid
        cash -= paid
    for item in due:
        to_fee = min(cash, item.fee)
        to_principal = min(cash - to_fee, item.principal)
        item.fee -= to_fee
        item.principal -= to_principal
        cash -= to_fee + to_principal
    return cash


def prepay(future: list[Instalment], cash: int) -> int:
    """Pay the principal of `future` instalments, latest first, and return the cash left.

    An instalment whose principal is paid in full has its interest waived.
    """
    for item in reversed(future):
        if cash < item.principal:
            item.principal -= cash
            return 0
        cash -= item.principal
        item.principal = item.interest = 0
    return cash


def apply_payment(
    schedule: list[tuple[int, int, int]], today: int, cash: int
) -> tuple[list[tuple[int, int]], int]:
    """Return (the unpaid instalments as (due day, total owed) by day, the cash to refund).

    `schedule` holds (distinct due day, interest, positive principal) in any order, and is not
    changed. Late fees are added first. `cash` then settles the instalments due on or before
    `today`, and the rest prepays the others. Instalments with nothing owed are left out.
    """
    ledger = [Instalment(*row) for row in sorted(schedule)]
    add_late_fees(ledger, today)
    spare = settle_arrears([item for item in ledger if item.due_day <= today], cash)
    refund = prepay([item for item in ledger if item.due_day > today], spare)
    balances = [(item.due_day, item.interest + item.principal + item.fee) for item in ledger]
    return [(day, owed) for day, owed in balances if owed > 0], refund


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def queue_of_coins(schedule: list[tuple[int, int, int]], today: int, cash: int) -> Any:
    coins = []
    for when, i, p in schedule:
        if when <= today:
            penalty = max(2, (i + p) // 10) * (when + 6 <= today)
            coins += [(0, when, when)] * i + [(1, when, when)] * (p + penalty)
        else:
            coins += [(2, -when, when)] * p
    unpaid = [coin[2] for coin in sorted(coins)[cash:]]
    rows = [(w, unpaid.count(w) + i * (w > today)) for w, i, _ in schedule if w in unpaid]
    return sorted(rows), max(0, cash - len(coins))


def refunds_only_when_clear(result: Any, schedule: Any, today: int, cash: int) -> bool:
    return not (result[0] and result[1])


SPEC = Spec(
    title="Loan payment waterfall",
    description="A lender spreads one payment over interest, late fees, arrears and prepayment.",
    entry=apply_payment,
    inputs=st.tuples(
        st.lists(
            st.tuples(st.integers(0, 14), st.integers(0, 8), st.integers(1, 32)),
            min_size=1,
            max_size=5,
            unique_by=lambda row: row[0],
        ),
        st.integers(0, 14),
        st.integers(0, 30) | st.integers(0, 90),
    ),
    examples=[
        (([(5, 3, 10), (0, 4, 30)], 6, 9), ([(0, 31), (5, 10)], 0)),
        (([(9, 2, 10), (12, 2, 10)], 3, 14), ([(9, 8)], 0)),
        (([(1, 1, 5)], 7, 10), ([], 2)),
    ],
    oracle=queue_of_coins,
    properties=[refunds_only_when_clear],
    keeps_arguments=True,
    names={
        "apply_payment": ["allocate_payment", "post_repayment"],
        "cash": ["funds", "money"],
        "item": ["entry", "bill"],
        "spare": ["surplus", "left_over"],
        "balances": ["totals", "amounts_open"],
    },
)
