def column_spans(page: int, minimum: int, gutter: int) -> list[tuple[int, int]]:
    """Return (left edge, width) of each column on a page `page` pixels wide, from edge 0.

    Use as many columns of at least `minimum` (positive) pixels as fit, at most 4 and always
    at least one, with `gutter` pixels between neighbours. They share the rest of the page
    evenly, and the leftmost columns take one spare pixel each.
    """
    count = max(1, min(4, (page + gutter) // (minimum + gutter)))
    base, spare = divmod(page - gutter * (count - 1), count)
    spans = []
    edge = 0
    for index in range(count):
        width = base + 1 if index < spare else base
        spans.append((edge, width))
        edge += width + gutter
    return spans


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def deal_pixels(page: int, minimum: int, gutter: int) -> list[tuple[int, int]]:
    sizes = [0]
    while len(sizes) < 4 and len(sizes) * (minimum + gutter) + minimum <= page:
        sizes.append(0)
    while sum(sizes) + gutter * (len(sizes) - 1) < page:
        sizes[sizes.index(min(sizes))] += 1
    return [(sum(sizes[:i]) + i * gutter, size) for i, size in enumerate(sizes)]


def reaches_the_right_edge(result: Any, page: int, minimum: int, gutter: int) -> bool:
    return bool(sum(result[-1]) == page)


SPEC = Spec(
    title="Page column spans",
    description="A responsive page picks its number of text columns from the room that it has.",
    entry=column_spans,
    inputs=st.tuples(st.integers(1, 100), st.integers(3, 25), st.integers(0, 5)),
    examples=[
        ((35, 10, 2), [(0, 11), (13, 10), (25, 10)]),
        ((7, 10, 2), [(0, 7)]),
        ((41, 3, 0), [(0, 11), (11, 10), (21, 10), (31, 10)]),
    ],
    oracle=deal_pixels,
    properties=[reaches_the_right_edge],
    names={
        "column_spans": ["lay_out_columns", "column_boxes"],
        "minimum": ["narrowest", "min_width"],
        "gutter": ["gap", "spacing"],
        "spare": ["extra", "leftover"],
        "edge": ["offset", "cursor"],
    },
    variants=[
        Variant(
            replace={
                "at most 4": "at most 3",
                "min(4,": "min(3,",
                "len(sizes) < 4": "len(sizes) < 3",
            },
            examples=[
                ((41, 3, 0), [(0, 14), (14, 14), (28, 13)]),
                ((7, 10, 2), [(0, 7)]),
                ((22, 10, 2), [(0, 10), (12, 10)]),
            ],
        ),
        Variant(
            replace={
                "leftmost": "rightmost",
                "index < spare": "index >= count - spare",
                "sizes.index(min(sizes))": "-1 - sizes[::-1].index(min(sizes))",
            },
            examples=[
                ((35, 10, 2), [(0, 10), (12, 10), (24, 11)]),
                ((7, 10, 2), [(0, 7)]),
                ((22, 10, 2), [(0, 10), (12, 10)]),
            ],
        ),
    ],
)
