from dataclasses import dataclass


@dataclass
class Window:
    """A square window covering left <= x < left + side and top <= y < top + side."""

    label: str
    left: int
    top: int
    side: int


class Desktop:
    """A square screen of overlapping windows, which starts empty."""

    def __init__(self, screen: int) -> None:
        """Make a screen whose coordinates run from 0 to `screen` - 1."""
        self.screen = screen
        self.stack: list[Window] = []

    def clamp(self, edge: int, side: int) -> int:
        """Return the left or top edge nearest to `edge` that keeps the window on screen."""
        return max(0, min(edge, self.screen - side))

    def show(self, label: str, x: int, y: int, side: int) -> str:
        """Put a window in front of all others, with its corner at (`x`, `y`) after clamping.

        `side` never exceeds the screen's. A window with the same label is removed first.
        Return "moved" if there was one, else "opened".
        """
        others = [window for window in self.stack if window.label != label]
        outcome = "moved" if len(others) < len(self.stack) else "opened"
        others.append(Window(label, self.clamp(x, side), self.clamp(y, side), side))
        self.stack = others
        return outcome

    def click(self, x: int, y: int) -> str:
        """Bring the frontmost window at the point to the front and return its label.

        A click on that window's top right cell closes it instead, and returns "closed " plus
        the label. A click on no window returns "desktop".
        """
        for window in reversed(self.stack):
            across, down = x - window.left, y - window.top
            if 0 <= across < window.side and 0 <= down < window.side:
                self.stack.remove(window)
                if down == 0 and across == window.side - 1:
                    return "closed " + window.label
                self.stack.append(window)
                return window.label
        return "desktop"


def run_desktop(screen: int, calls: list[tuple[str, int, int, int]]) -> tuple[list[str], str]:
    """Play `calls` and return (their results, the remaining labels joined from back to front).

    A call is (label, x, y, side). The label "*" is a click, whose side is ignored. Any other
    label is one letter and shows that window.
    """
    desktop = Desktop(screen)
    results = []
    for label, x, y, side in calls:
        if label == "*":
            results.append(desktop.click(x, y))
        else:
            results.append(desktop.show(label, x, y, side))
    return results, "".join(window.label for window in desktop.stack)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def paint_the_cells(screen: int, calls: list[tuple[str, int, int, int]]) -> tuple[list[str], str]:
    cells: dict[str, list[tuple[int, int]]] = {}
    said = []
    for tag, x, y, n in calls:
        if tag != "*":
            said.append("moved" if cells.pop(tag, None) else "opened")
            a, b = (sorted([0, v, screen - n])[1] for v in (x, y))
            cells[tag] = [(a + i, b + j) for i in range(n) for j in range(n)]
            continue
        hit = {cell: t for t, area in cells.items() for cell in area}.get((x, y), "desktop")
        if hit in cells:
            area = cells.pop(hit)
            if (x, y) == (max(area)[0], min(area)[1]):
                hit = f"closed {hit}"
            else:
                cells[hit] = area
        said.append(hit)
    return said, "".join(cells)


def windows_add_up(result: Any, screen: int, calls: Any) -> bool:
    gone = sum(text.startswith("closed") for text in result[0])
    return bool(len(result[1]) == result[0].count("opened") - gone)


shows = st.tuples(st.sampled_from("abc"), st.integers(-1, 4), st.integers(-1, 4), st.integers(2, 4))
clicks = st.tuples(st.just("*"), st.integers(0, 4), st.integers(0, 4), st.just(0))

SPEC = Spec(
    title="Desktop window stack",
    description="A small window manager keeps windows on screen and routes mouse clicks.",
    entry=run_desktop,
    inputs=st.tuples(
        st.integers(4, 6),
        st.builds(
            lambda a, b: a + b,
            st.lists(shows, min_size=1, max_size=3),
            st.lists(clicks | shows, min_size=2, max_size=7),
        ),
    ),
    examples=[
        ((5, [("a", 0, 0, 3), ("b", 1, 1, 3), ("*", 0, 1, 0)]), (["opened", "opened", "a"], "ba")),
        (
            (5, [("a", 4, -1, 2), ("*", 4, 0, 0), ("*", 3, 1, 0)]),
            (["opened", "closed a", "desktop"], ""),
        ),
        (
            (4, [("a", 0, 0, 2), ("a", 2, 2, 2), ("*", 1, 1, 0)]),
            (["opened", "moved", "desktop"], "a"),
        ),
    ],
    oracle=paint_the_cells,
    properties=[windows_add_up],
    names={
        "run_desktop": ["play_session", "replay_input"],
        "calls": ["events", "actions"],
        "others": ["remaining", "rest"],
        "outcome": ["status", "verdict"],
        "across": ["dx", "inner_x"],
        "results": ["replies", "log"],
    },
)
