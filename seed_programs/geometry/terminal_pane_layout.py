from typing import Any

Rect = tuple[int, int, int, int]


def least_size(pane: Any, axis: int) -> int:
    """Return the least width (`axis` 0) or height (`axis` 1) that `pane` needs.

    A single pane needs 2 cells each way. Along its own axis a split needs both parts and a
    divider one cell thick; along the other it needs the larger of its parts.
    """
    if isinstance(pane, str):
        return 2
    own_axis, _, first, second = pane
    needs = [least_size(first, axis), least_size(second, axis)]
    return sum(needs) + 1 if own_axis == axis else max(needs)


def first_share(pane: Any, room: int) -> int:
    """Return the cells that a split's first part gets of `room`, which excludes the divider.

    It is the split's percentage of `room`, rounded down, then moved as little as is needed to
    give both parts their least size.
    """
    axis, percent, first, second = pane
    wanted: int = room * percent // 100
    return min(max(wanted, least_size(first, axis)), room - least_size(second, axis))


def arrange(pane: Any, rect: Rect) -> list[tuple[str, Rect]]:
    """Return (label, rectangle) for every single pane inside `rect`, first parts first."""
    if isinstance(pane, str):
        return [(pane, rect)]
    axis, _, first, second = pane
    x, y, width, height = rect
    if axis == 0:
        cut = first_share(pane, width - 1)
        near, far = (x, y, cut, height), (x + cut + 1, y, width - cut - 1, height)
    else:
        cut = first_share(pane, height - 1)
        near, far = (x, y, width, cut), (x, y + cut + 1, width, height - cut - 1)
    return arrange(first, near) + arrange(second, far)


def tile_terminal(pane: Any, columns: int, rows: int) -> list[tuple[str, Rect]]:
    """Lay `pane` out on a whole terminal. Rectangles are (x, y, width, height), from (0, 0).

    A pane is a label, or a split (axis, percentage, first part, second part) whose parts are
    panes. Axis 0 puts the first part on the left, and axis 1 puts it on top.
    Raise ValueError if the terminal is narrower or lower than the pane needs.
    """
    if columns < least_size(pane, 0) or rows < least_size(pane, 1):
        raise ValueError("the terminal is too small")
    return arrange(pane, (0, 0, columns, rows))


# ---- spec ----
from functools import cache

from hypothesis import strategies as st

from buglab.spec import Spec


def try_every_divider(pane: Any, columns: int, rows: int) -> list[tuple[str, Rect]]:
    @cache
    def spans(node: Any, way: int, at: int, size: int) -> list[tuple[str, int, int]]:
        if isinstance(node, str):
            return [(node, at, size)] if size >= 2 else []
        for k in sorted(range(size), key=lambda n: abs(n - (size - 1) * node[1] // 100)):
            one, two = ((at, k), (at + k + 1, size - k - 1)) if node[0] == way else [(at, size)] * 2
            a, b = spans(node[2], way, *one), spans(node[3], way, *two)
            if a and b:
                return a + b
        return []

    xs, ys = spans(pane, 0, 0, columns), spans(pane, 1, 0, rows)
    if not xs or not ys:
        raise ValueError
    return [(a[0], (a[1], b[1], a[2], b[2])) for a, b in zip(xs, ys, strict=True)]


def stays_on_screen(result: Any, pane: Any, columns: int, rows: int) -> bool:
    return all(x + 2 <= x + w <= columns and y + 2 <= y + h <= rows for _, (x, y, w, h) in result)


def split_of(a: Any, b: Any) -> Any:
    return st.tuples(st.integers(0, 1), st.sampled_from([50, 10, 25, 33, 60, 75, 90]), a, b)


def pair_or_one(a: str, b: str) -> Any:
    return split_of(st.just(a), st.just(b)) | st.just(a)


halves = split_of(pair_or_one("a", "b"), pair_or_one("c", "d"))

SPEC = Spec(
    title="Terminal pane layout",
    description="A terminal multiplexer divides its screen among nested panes.",
    entry=tile_terminal,
    inputs=st.tuples(
        halves | split_of(halves, st.just("e")),
        st.sampled_from(range(24, 3, -1)),
        st.sampled_from(range(16, 3, -1)),
    ),
    examples=[
        (((0, 50, "a", "b"), 10, 4), [("a", (0, 0, 4, 4)), ("b", (5, 0, 5, 4))]),
        (
            ((1, 90, "a", (1, 10, "b", "c")), 5, 10),
            [("a", (0, 0, 5, 4)), ("b", (0, 5, 5, 2)), ("c", (0, 8, 5, 2))],
        ),
        (("a", 2, 2), [("a", (0, 0, 2, 2))]),
        (((0, 50, "a", "b"), 4, 9), ValueError),
    ],
    oracle=try_every_divider,
    properties=[stays_on_screen],
    names={
        "tile_terminal": ["lay_out_screen", "pane_rectangles"],
        "least_size": ["minimum_extent", "cells_needed"],
        "room": ["available", "usable"],
        "wanted": ["ideal", "preferred"],
        "cut": ["extent", "offset"],
    },
)
