def double_charge_refund(charges: list[tuple[int, str, int]], window: int) -> int:
    """Return the total cents of the duplicates among (second, card, cents) `charges`.

    Charges come in time order. One is a duplicate if it follows a charge that was kept, of
    the same card and amount, by at most `window` seconds. All others are kept.
    Must handle 50,000 charges.
    """
    kept_at: dict[tuple[str, int], int] = {}
    refund = 0
    for second, card, cents in charges:
        if (card, cents) in kept_at and second - kept_at[card, cents] <= window:
            refund += cents
        else:
            kept_at[card, cents] = second
    return refund


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def scan_kept(charges: list[tuple[int, str, int]], window: int) -> int:
    kept: list[tuple[int, str, int]] = []
    refund = 0
    for second, card, cents in charges:
        matches = 0
        for earlier in kept:
            if second - earlier[0] <= window and earlier[1:] == (card, cents):
                matches += 1
        if matches:
            refund += cents
        else:
            kept.append((second, card, cents))
    return refund


def first_charge_stands(result: int, charges: Any, window: int) -> bool:
    return bool(0 <= result <= sum(charge[2] for charge in charges[1:]))


SPEC = Spec(
    title="Double charge refund",
    description="A payment processor refunds charges that a terminal sent more than once.",
    entry=double_charge_refund,
    inputs=st.tuples(
        st.lists(
            st.tuples(st.integers(0, 14), st.sampled_from("aab"), st.sampled_from([7, 7, 20, 45])),
            min_size=2,
            max_size=10,
        ).map(sorted),
        st.integers(0, 8),
    ),
    examples=[
        (([(0, "a", 7), (3, "a", 7), (5, "a", 7)], 3), 7),
        (([(0, "a", 7), (0, "b", 7), (1, "a", 20)], 5), 0),
        (([], 2), 0),
    ],
    oracle=scan_kept,
    properties=[first_charge_stands],
    large=[
        ("[(i, 'a', i % 49_000 + 1) for i in range(50_000)], 60_000", 500_500),
        ("[(i // 2, 'b', i + 1) for i in range(49_999)] + [(25_000, 'b', 9)], 30_000", 9),
    ],
    naive={double_charge_refund: scan_kept},
    names={
        "double_charge_refund": ["duplicate_total", "refund_for_repeats"],
        "charges": ["transactions", "card_log"],
        "window": ["grace_seconds", "max_gap"],
        "kept_at": ["last_kept", "accepted_at"],
        "refund": ["returned", "overcharged"],
    },
)
