def payoff(balance: int, rate_bp: int, payment: int) -> tuple[int, int]:
    """Return (number of payments, last payment) for a positive `balance` in cents.

    Each month adds `rate_bp` ten-thousandths of the balance as interest, rounded up. Then
    `payment` is made, or just what is owed if that is less. Raise ValueError if `payment`
    does not exceed a month's interest.
    """
    interest = (balance * rate_bp + 9999) // 10000
    if payment <= interest:
        raise ValueError("the loan would never be repaid")
    owed = balance + interest
    if owed <= payment:
        return 1, owed
    months, last = payoff(owed - payment, rate_bp, payment)
    return months + 1, last


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec


def keep_a_passbook(balance: int, rate_bp: int, payment: int) -> tuple[int, int]:
    if balance * rate_bp > (payment - 1) * 10000:
        raise ValueError
    paid = []
    while balance:
        balance -= -balance * rate_bp // 10000
        paid.append(min(balance, payment))
        balance -= paid[-1]
    return len(paid), paid[-1]


def repays_the_loan(result: tuple[int, int], balance: int, rate_bp: int, payment: int) -> bool:
    return 0 < result[1] <= payment and (result[0] - 1) * payment + result[1] >= balance


SPEC = Spec(
    title="Final loan instalment",
    description="A lender tells a borrower how long a loan runs and what the last payment is.",
    entry=payoff,
    inputs=st.tuples(
        st.integers(1, 400) | st.sampled_from([50, 100, 200]),
        st.sampled_from([0, 1, 100, 250, 500, 1000]) | st.integers(0, 1500),
        st.integers(5, 120) | st.sampled_from([5, 10, 50]),
    ),
    examples=[
        ((100, 0, 50), (2, 50)),
        ((100, 1000, 60), (2, 55)),
        ((10, 1, 50), (1, 11)),
        ((100, 1000, 10), ValueError),
    ],
    oracle=keep_a_passbook,
    properties=[repays_the_loan],
    names={
        "payoff": ["repayment_term", "loan_runoff"],
        "balance": ["principal", "debt"],
        "payment": ["instalment", "monthly_amount"],
        "owed": ["outstanding", "with_interest"],
        "months": ["count", "periods"],
    },
)
