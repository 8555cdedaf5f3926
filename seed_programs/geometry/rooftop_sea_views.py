def blockers(heights: list[int]) -> list[int]:
    """Return, for each building, the index of the nearest earlier one at least as tall, or -1.

    It must handle 50,000 buildings quickly.
    """
    found = []
    skyline: list[int] = []
    for index, height in enumerate(heights):
        while skyline and heights[skyline[-1]] < height:
            skyline.pop()
        found.append(skyline[-1] if skyline else -1)
        skyline.append(index)
    return found


def view_premium(heights: list[int], plot_width: int, sea_bonus: int) -> int:
    """Return the total view premium of a street that runs inland from the sea.

    `heights` lists the buildings, nearest the sea first. Each earns `plot_width` for every
    building that it overlooks: those between it and its blocker (see `blockers`), or all
    earlier ones if it has none. A building with no blocker also earns `sea_bonus`.
    """
    premium = 0
    for index, blocker in enumerate(blockers(heights)):
        premium += (index - blocker - 1) * plot_width
        if blocker == -1:
            premium += sea_bonus
    return premium


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def scan_from_the_shore(heights: list[int]) -> list[int]:
    found = []
    for index, height in enumerate(heights):
        nearest = -1
        for earlier in range(index):
            if heights[earlier] >= height:
                nearest = earlier
        found.append(nearest)
    return found


def trace_each_sight_line(heights: list[int], plot_width: int, sea_bonus: int) -> int:
    lines = sum(max(heights[i:j]) < h for j, h in enumerate(heights) for i in range(j))
    clear = sum(all(x < h for x in heights[:j]) for j, h in enumerate(heights))
    return lines * plot_width + clear * sea_bonus


def the_first_sees_the_sea(total: int, heights: Any, plot_width: int, sea_bonus: int) -> bool:
    return total >= sea_bonus if heights else total == 0


SPEC = Spec(
    title="Rooftop sea views",
    description="A valuer prices the view from each roof terrace along a seaside street.",
    entry=view_premium,
    inputs=st.tuples(
        st.lists(st.integers(1, 8), max_size=12), st.integers(1, 9), st.integers(0, 50)
    ),
    examples=[(([3, 1, 2, 5], 10, 100), 240), (([4, 4], 10, 7), 7), (([], 3, 5), 0)],
    oracle=trace_each_sight_line,
    properties=[the_first_sees_the_sea],
    large=[
        ("list(range(1, 50_001)), 1, 2", 1_250_075_000),
        ("[60_000] + list(range(1, 50_000)), 2, 5", 2_499_850_007),
    ],
    naive={blockers: scan_from_the_shore},
    names={
        "view_premium": ["street_premium", "value_of_views"],
        "heights": ["roofs", "storeys"],
        "skyline": ["stack", "candidates"],
        "plot_width": ["frontage", "per_plot"],
        "premium": ["worth", "amount"],
    },
)
