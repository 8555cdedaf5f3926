from functools import cache


def match_remittance(invoices: list[int], received: int, bank_fee: int) -> list[int] | None:
    """Return the ascending indexes of the `invoices` that a transfer pays, or None.

    Amounts are positive cents. A selection matches if its sum is at least `received` and
    exceeds it by at most `bank_fee` (0 or more), which the bank may have kept. Return a
    matching selection with the fewest invoices; if there are several, any of them will do.
    """

    @cache
    def fewest(start: int, unexplained: int) -> tuple[int, ...] | None:
        """Return a smallest selection from `start` on that explains the amount, or None."""
        if unexplained < -bank_fee:
            return None
        if unexplained <= 0:
            return ()
        best = None
        for index in range(start, len(invoices)):
            others = fewest(index + 1, unexplained - invoices[index])
            if others is not None and (best is None or len(others) + 1 < len(best)):
                best = (index, *others)
        return best

    chosen = fewest(0, received)
    return None if chosen is None else list(chosen)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def is_a_smallest_match(result: Any, invoices: list[int], received: int, bank_fee: int) -> bool:
    from itertools import combinations

    for count in range(len(invoices) + 1):
        matches = [
            list(picks)
            for picks in combinations(range(len(invoices)), count)
            if received <= sum(invoices[i] for i in picks) <= received + bank_fee
        ]
        if matches:
            return result in matches
    return result is None


def covers_the_transfer(result: Any, invoices: list[int], received: int, bank_fee: int) -> bool:
    return result is None or sum(invoices[i] for i in result) >= received


SPEC = Spec(
    title="Remittance matching",
    description="A bookkeeper works out which invoices a transfer without a reference pays.",
    entry=match_remittance,
    inputs=st.tuples(
        st.lists(st.integers(1, 20), min_size=3, max_size=8), st.integers(1, 36), st.integers(0, 3)
    ),
    examples=[
        (([5, 7, 12], 12, 0), [2]),
        (([5, 7, 20], 10, 2), [0, 1]),
        (([5, 7, 20], 10, 1), None),
    ],
    accepts=is_a_smallest_match,
    properties=[covers_the_transfer],
    names={
        "match_remittance": ["invoices_paid", "explain_transfer"],
        "invoices": ["open_items", "amounts_due"],
        "received": ["credited", "transfer"],
        "bank_fee": ["max_shortfall", "fee_allowance"],
        "unexplained": ["remaining", "still_open"],
        "chosen": ["selection", "found"],
    },
)
