from bisect import bisect_left


def best_snippet(hits: list[int], width: int) -> tuple[int, int]:
    """Return (start, hits shown) for the snippet that shows the most hits.

    `hits` holds up to 50,000 distinct word positions, unordered, and is not changed; take
    O(n log n) time. A snippet starts at a hit and is `width` words long, at least 1.
    The earliest wins a tie. With no hits, return (0, 0).
    """
    ordered = sorted(hits)
    best = (0, 0)
    for rank, position in enumerate(ordered):
        shown = bisect_left(ordered, position + width) - rank
        if shown > best[1]:
            best = (position, shown)
    return best


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def count_for_each_start(hits: list[int], width: int) -> tuple[int, int]:
    best = (0, 0)
    ordered = sorted(hits)
    for position in ordered:
        shown = 0
        for other in ordered[bisect_left(ordered, position) :]:
            if other < position + width:
                shown += 1
        if shown > best[1]:
            best = (position, shown)
    return best


def intersect_windows(hits: list[int], width: int) -> tuple[int, int]:
    options = [(h, len(set(hits) & set(range(h, h + width)))) for h in hits]
    return min(options, key=lambda o: (-o[1], o[0]), default=(0, 0))


def starts_at_a_hit(result: tuple[int, int], hits: list[int], width: int) -> bool:
    return not hits or (result[0] in hits and 1 <= result[1] <= width)


SPEC = Spec(
    title="Search snippet",
    description="A search page previews the stretch of a document with the most matches.",
    entry=best_snippet,
    inputs=st.tuples(st.lists(st.integers(0, 25), max_size=9, unique=True), st.integers(1, 8)),
    examples=[(([9, 1, 7, 4], 3), (7, 2)), (([8, 2, 3, 9], 2), (2, 2)), (([], 5), (0, 0))],
    oracle=intersect_windows,
    properties=[starts_at_a_hit],
    keeps_arguments=True,
    large=[
        ("list(range(5, 100_005, 2)), 999", (5, 500)),
        ("[*range(149_997, -1, -3)][1:] + [70_000], 30_000", (40_002, 10_001)),
    ],
    naive={best_snippet: count_for_each_start},
    names={
        "best_snippet": ["densest_snippet", "pick_preview"],
        "hits": ["matches", "positions"],
        "width": ["length", "span"],
        "ordered": ["ascending", "in_order"],
        "shown": ["covered", "visible"],
    },
)
