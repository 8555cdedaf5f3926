from collections import deque


def review_spending(purchases: list[tuple[int, int]], limit: int, span: int) -> tuple[int, int]:
    """Return (purchases declined, highest exposure) for a card with a rolling limit.

    `purchases` are (hour, positive cents) in time order. An approved purchase counts towards
    the exposure until it is `span` (positive) hours old, and from then on no longer. A purchase
    is approved if the exposure, with it, is at most `limit`; declined ones never count.
    The exposure starts at 0. Must handle 50,000 purchases.
    """
    recent: deque[tuple[int, int]] = deque()
    exposure = 0
    peak = 0
    declined = 0
    for hour, cents in purchases:
        while recent and hour - recent[0][0] >= span:
            exposure -= recent.popleft()[1]
        if exposure + cents > limit:
            declined += 1
            continue
        recent.append((hour, cents))
        exposure += cents
        peak = max(peak, exposure)
    return declined, peak


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def add_up_again(purchases: list[tuple[int, int]], limit: int, span: int) -> tuple[int, int]:
    recent: deque[tuple[int, int]] = deque()
    peak = 0
    for hour, cents in purchases:
        exposure = cents
        for then, amount in recent:
            if hour - then < span:
                exposure += amount
        if exposure <= limit:
            recent.append((hour, cents))
            peak = max(peak, exposure)
    return len(purchases) - len(recent), peak


def stays_within_limit(result: tuple[int, int], purchases: Any, limit: int, span: int) -> bool:
    return 0 <= result[1] <= limit


SPEC = Spec(
    title="Rolling spend limit",
    description="A company card declines purchases that would exceed a limit over recent hours.",
    entry=review_spending,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(0, 12), st.integers(1, 12)), min_size=1, max_size=10).map(
            lambda rows: sorted(rows, key=lambda row: row[0])
        ),
        st.integers(5, 25),
        st.integers(1, 6),
    ),
    examples=[
        (([(0, 6), (1, 5), (2, 4)], 10, 3), (1, 10)),
        (([(0, 6), (3, 7)], 10, 3), (0, 7)),
        (([], 10, 3), (0, 0)),
    ],
    oracle=add_up_again,
    properties=[stays_within_limit],
    large=[
        ("[(i, 2) for i in range(50_000)], 98_000, 60_000", (1_000, 98_000)),
        ("[(i // 2, 1) for i in range(50_000)], 60_000, 24_000", (0, 48_000)),
    ],
    naive={review_spending: add_up_again},
    names={
        "review_spending": ["apply_rolling_limit", "screen_purchases"],
        "purchases": ["attempts", "card_activity"],
        "span": ["window_hours", "lookback"],
        "recent": ["approved", "counted"],
        "peak": ["highest", "high_water"],
    },
)
