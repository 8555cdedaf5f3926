import bisect


def rival_counts(bookings: list[tuple[int, int]], turnaround: int) -> list[int]:
    """Return for each of `bookings` the number of other bookings that clash with it.

    A booking (start, end) has its start before its end. Two bookings clash unless one of
    them starts at least `turnaround` minutes (0 or more) after the other ends.
    There may be 50,000 bookings, so comparing every pair is too slow.
    """
    arrivals = sorted(begin for begin, _ in bookings)
    releases = sorted(end + turnaround for _, end in bookings)
    return [
        bisect.bisect_left(arrivals, end + turnaround) - bisect.bisect(releases, begin) - 1
        for begin, end in bookings
    ]


def berth_pressure(bookings: list[tuple[int, int]], turnaround: int) -> tuple[int, int | None]:
    """Return the number of clashing pairs, and the index of the booking with most clashes.

    Clashes are as in `rival_counts`. Among equals the lowest index is given, and the index
    is None if nothing clashes. The list `bookings` is in any order and is not changed.
    """
    rivals = rival_counts(bookings, turnaround)
    pairs = sum(rivals) // 2
    if pairs == 0:
        return 0, None
    return pairs, rivals.index(max(rivals))


# ---- spec ----
from itertools import combinations
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def scan_all(bookings: list[tuple[int, int]], turnaround: int) -> list[int]:
    arrivals = sorted(begin for begin, _ in bookings)
    rivals = []
    for begin, end in bookings:
        gone = 0
        for _, other_end in bookings:
            if other_end + turnaround <= begin:
                gone += 1
        rivals.append(bisect.bisect_left(arrivals, end + turnaround) - gone - 1)
    return rivals


def intersect_minutes(bookings: list[tuple[int, int]], turnaround: int) -> tuple[int, int | None]:
    spans = [set(range(a, b + turnaround)) for a, b in bookings]
    hits = [(i, j) for i, j in combinations(range(len(spans)), 2) if spans[i] & spans[j]]
    if not hits:
        return 0, None
    return len(hits), max(range(len(spans)), key=lambda i: sum(i in hit for hit in hits))


def culprit_only_with_clashes(result: Any, bookings: Any, turnaround: int) -> bool:
    return bool((result[0] == 0) == (result[1] is None))


SPEC = Spec(
    title="Berth booking clashes",
    description="A harbour office measures how badly the requests for one ferry berth conflict.",
    entry=berth_pressure,
    inputs=st.tuples(
        st.lists(
            st.builds(lambda a, n: (a, a + n), st.integers(0, 24), st.integers(1, 7)),
            min_size=1,
            max_size=8,
        ),
        st.integers(0, 3),
    ),
    examples=[
        (([(0, 5), (7, 9)], 2), (0, None)),
        (([(0, 5), (7, 9)], 3), (1, 0)),
        (([(8, 9), (0, 2), (1, 10)], 0), (2, 2)),
    ],
    oracle=intersect_minutes,
    properties=[culprit_only_with_clashes],
    keeps_arguments=True,
    large=[
        ("[(3 * i, 3 * i + 3) for i in range(50_000)], 1", (49_999, 1)),
        ("[(i, i + 3) for i in range(50_000)], 0", (99_997, 2)),
    ],
    naive={rival_counts: scan_all},
    names={
        "berth_pressure": ["clash_summary", "berth_conflicts"],
        "rival_counts": ["clash_counts", "count_conflicts"],
        "turnaround": ["buffer", "changeover"],
        "arrivals": ["openings", "start_times"],
        "releases": ["free_again", "closings"],
        "rivals": ["degrees", "per_booking"],
    },
)
