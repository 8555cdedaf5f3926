def gross_pay(hours: int, rate: int) -> int:
    """Return a week's pay for `hours` at `rate` cents an hour.

    Each hour beyond the 40th is paid at one and a half times the rate, and the pay for
    those hours together is rounded down to a cent.
    """
    overtime = max(hours - 40, 0)
    return (hours - overtime) * rate + overtime * rate * 3 // 2


def pension_due(gross: int) -> int:
    """Return 5% of `gross`, rounded down, but at most 6000 cents."""
    return min(gross * 5 // 100, 6000)


def income_tax(taxable: int) -> int:
    """Return the tax on `taxable` cents, rounded down once, at the end.

    The first 20000 cents are free. The part from there up to 60000 is taxed at 20%, and
    the part above 60000 at 40%.
    """
    upper = max(taxable - 60000, 0)
    middle = max(taxable - upper - 20000, 0)
    return (middle * 20 + upper * 40) // 100


def net_pay(hours: int, rate: int, in_pension: bool) -> int:
    """Return the gross pay less pension and tax.

    Only a worker who is `in_pension` pays into it. What goes into the pension is not taxed.
    """
    gross = gross_pay(hours, rate)
    pension = pension_due(gross) if in_pension else 0
    tax = income_tax(gross - pension)
    return gross - pension - tax


def run_payroll(timesheets: list[tuple[str, int, int, bool]]) -> dict[str, int]:
    """Return each worker's net pay in cents, from (name, hours, rate, in pension) rows.

    Each row is one week, and is worked out by itself. A worker with several rows gets
    their sum. Hours and rates are never negative.
    """
    payments: dict[str, int] = {}
    for name, hours, rate, in_pension in timesheets:
        payments[name] = payments.get(name, 0) + net_pay(hours, rate, in_pension)
    return payments


# ---- spec ----
from collections import Counter

from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def pay_hour_by_hour(timesheets: list[tuple[str, int, int, bool]]) -> dict[str, int]:
    paid: Counter[str] = Counter()
    for name, hours, rate, in_pension in timesheets:
        left = sum(rate * (2 if hour < 40 else 3) for hour in range(hours)) // 2
        left -= in_pension * min(left, 120_000) // 20
        paid[name] += left - sum(left - step for step in (20_000, 60_000) if left > step) // 5
    return dict(paid)


timesheet = st.tuples(
    st.sampled_from(["ana", "bo", "cy", "dee", "eli"]),
    st.integers(5, 55) | st.sampled_from([40, 41, 0]),
    st.sampled_from([1000, 1250, 1575, 2000, 3100, 4000]),
    st.booleans(),
)

SPEC = Spec(
    title="Payroll pipeline",
    description="Timesheets become gross pay, then pension and tax, and then net pay.",
    entry=run_payroll,
    inputs=st.tuples(st.lists(timesheet, min_size=1, max_size=3)),
    examples=[
        (([],), {}),
        (([("ana", 10, 1500, False)],), {"ana": 15000}),
        (([("bo", 40, 1000, False)],), {"bo": 36000}),
        (([("cy", 44, 400, False)],), {"cy": 18400}),
        (([("dee", 46, 1000, False)],), {"dee": 43200}),
        (([("eli", 40, 2000, False)],), {"eli": 64000}),
        (([("ana", 30, 1000, True)],), {"ana": 26800}),
        (([("bo", 40, 2000, True)],), {"bo": 61600}),
        (([("cy", 10, 1000, False), ("cy", 5, 1000, False)],), {"cy": 15000}),
        (([("dee", 50, 2000, True), ("dee", 20, 2000, True)],), {"dee": 113100}),
    ],
    oracle=pay_hour_by_hour,
    curated=Curated(
        task_id="optimize_and_fix",
        difficulty="hard",
        flaws=[
            Flaw("logic_error", "(hours - overtime) * rate", "hours * rate"),
            Flaw("edge_case", "min(gross * 5 // 100, 6000)", "gross * 5 // 100"),
            Flaw("logic_error", "taxable - upper - 20000", "taxable - 20000"),
            Flaw("variable_error", "income_tax(gross - pension)", "income_tax(gross)"),
            Flaw("logic_error", "payments.get(name, 0) + net_pay", "net_pay"),
        ],
    ),
)
