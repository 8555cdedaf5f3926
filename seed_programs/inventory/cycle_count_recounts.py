from collections import Counter


def recounts(book: dict[str, int], scans: list[str], slack: int) -> list[tuple[str, int]]:
    """Return (sku, counted minus booked) for the products that need a recount.

    Each of `scans` counts one unit; a product missing from `book` is booked at 0. A recount
    is needed if the two differ by over `slack` units, or exactly one of them is 0.
    Sort by absolute difference, largest first, then by sku.
    """
    counted = Counter(scans)
    flagged = []
    for sku in sorted({*book, *counted}):
        booked = book.get(sku, 0)
        gap = counted[sku] - booked
        if abs(gap) > slack or (booked == 0) != (counted[sku] == 0):
            flagged.append((sku, gap))
    return sorted(flagged, key=lambda row: -abs(row[1]))


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def from_the_largest_gap(book: dict[str, int], scans: list[str], slack: int) -> Any:
    rows = []
    for size in range(12, 0, -1):
        for code in "abcd":
            seen, wanted = scans.count(code), book.get(code, 0)
            if abs(seen - wanted) == size and (size > slack or seen * wanted == 0):
                rows.append((code, seen - wanted))
    return rows


def no_exact_count_is_flagged(result: Any, book: Any, scans: Any, slack: int) -> bool:
    return all(row[1] != 0 for row in result)


SPEC = Spec(
    title="Cycle count recounts",
    description="A stock check compares scanned units with the books and flags discrepancies.",
    entry=recounts,
    inputs=st.tuples(
        st.dictionaries(st.sampled_from("abcd"), st.integers(0, 5), min_size=1),
        st.lists(st.sampled_from("abcd"), max_size=10),
        st.integers(0, 3),
    ),
    examples=[
        (({"a": 4, "b": 2}, ["a", "b", "c"], 1), [("a", -3), ("c", 1)]),
        (({"b": 1}, ["a"], 3), [("a", 1), ("b", -1)]),
        (({"a": 0}, [], 0), []),
    ],
    oracle=from_the_largest_gap,
    properties=[no_exact_count_is_flagged],
    names={
        "recounts": ["count_discrepancies", "products_to_recount"],
        "book": ["ledger", "stock_records"],
        "scans": ["scanned", "reads"],
        "slack": ["allowance", "leeway"],
        "flagged": ["suspects", "mismatches"],
        "gap": ["difference", "variance"],
    },
)
