from collections import defaultdict
from fractions import Fraction


def vat_summary(lines: list[tuple[int, int]]) -> list[tuple[int, int, int]]:
    """Return (rate, net, tax) for each rate on a receipt, highest rate first.

    `lines` are (gross cents, percent rate), where gross is net plus rate percent of net.
    Gross is summed per rate. Its tax is rounded to a cent, halves to even, and net is
    what remains.
    """
    gross_by_rate: defaultdict[int, int] = defaultdict(int)
    for gross, rate in lines:
        gross_by_rate[rate] += gross
    summary = []
    for rate, gross in sorted(gross_by_rate.items(), reverse=True):
        tax = round(Fraction(gross * rate, 100 + rate))
        summary.append((rate, gross - tax, tax))
    return summary


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def closest_tax(lines: list[tuple[int, int]]) -> list[tuple[int, int, int]]:
    rows = []
    for percent in range(30, -1, -1):
        paid = sum(cents for cents, other in lines if other == percent)
        if paid:
            errors = [(abs(t * 100 - (paid - t) * percent), t % 2, t) for t in range(paid)]
            rows.append((percent, paid - min(errors)[2], min(errors)[2]))
    return rows


def adds_up_to_the_receipt(result: Any, lines: list[tuple[int, int]]) -> bool:
    return bool(sum(row[1] + row[2] for row in result) == sum(line[0] for line in lines))


SPEC = Spec(
    title="VAT inside a receipt",
    description="A receipt's footer shows how much VAT its tax-inclusive prices contain.",
    entry=vat_summary,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(1, 300), st.sampled_from([20, 0, 5, 12])), max_size=6)
    ),
    examples=[
        (([(105, 5), (60, 20), (60, 20)],), [(20, 100, 20), (5, 100, 5)]),
        (([(15, 20)],), [(20, 13, 2)]),
        (([(9, 0)],), [(0, 9, 0)]),
        (([],), []),
    ],
    oracle=closest_tax,
    properties=[adds_up_to_the_receipt],
    names={
        "vat_summary": ["tax_footer", "vat_breakdown"],
        "lines": ["receipt_lines", "sales"],
        "gross_by_rate": ["totals", "takings"],
        "summary": ["footer", "breakdown"],
        "tax": ["vat", "tax_cents"],
    },
)
