import heapq
from collections.abc import Iterator

Road = tuple[int, int, int, int]


def road_minutes(minutes: int, rating: int, tonnes: int) -> int | None:
    """Return the time to drive a road with a load of `tonnes`, or None if that is forbidden.

    Up to its `rating` a road takes `minutes`. At most 2 tonnes over, the lorry must crawl,
    which doubles the time. Anything heavier is forbidden.
    """
    excess = tonnes - rating
    if excess > 2:
        return None
    return 2 * minutes if excess > 0 else minutes


def exits(roads: list[Road], town: int, tonnes: int) -> Iterator[tuple[int, int, bool]]:
    """Yield (next town, time, whether it is a crawl) for each allowed road out of `town`."""
    for left, right, minutes, rating in roads:
        taken = road_minutes(minutes, rating, tonnes)
        if taken is None:
            continue
        if left == town:
            yield right, taken, tonnes > rating
        elif right == town:
            yield left, taken, tonnes > rating


def quickest_route(
    roads: list[Road], goal: int, tonnes: int, permits: int
) -> tuple[int, list[int]]:
    """Return the minutes and the towns, both ends included, of the best route from town 0.

    `roads` are two-way (town, other town, positive minutes, rating). Each crawl uses up one
    of the `permits`. Among the quickest routes to `goal`, the smallest list of towns wins,
    as Python compares lists. Return (-1, []) if there is no route.
    """
    frontier = [(0, [0], permits)]
    settled = set()
    while frontier:
        elapsed, route, spare = heapq.heappop(frontier)
        town = route[-1]
        if town == goal:
            return elapsed, route
        if (town, spare) in settled:
            continue
        settled.add((town, spare))
        for onward, taken, crawl in exits(roads, town, tonnes):
            remaining = spare - 1 if crawl else spare
            if remaining >= 0:
                heapq.heappush(frontier, (elapsed + taken, [*route, onward], remaining))
    return -1, []


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def every_simple_route(
    roads: list[Road], goal: int, tonnes: int, permits: int
) -> tuple[int, list[int]]:
    both = [r for a, b, m, t in roads if tonnes <= t + 2 for r in ((a, b, m, t), (b, a, m, t))]
    routes = [(0, [0], 0)]
    for time, towns, crawls in routes:
        routes.extend(
            (time + m + m * (t < tonnes), [*towns, b], crawls + (t < tonnes))
            for a, b, m, t in both
            if a == towns[-1] and b not in towns
        )
    return min(
        ((time, towns) for time, towns, n in routes if towns[-1] == goal and n <= permits),
        default=(-1, []),
    )


def visits_no_town_twice(
    result: tuple[int, list[int]], roads: Any, goal: int, tonnes: int, permits: int
) -> bool:
    return len(set(result[1])) == len(result[1])


road = st.builds(
    lambda ends, flip, minutes, rating: (*(ends[::-1] if flip else ends), minutes, rating),
    st.sampled_from([(0, 1), (1, 2), (2, 3), (0, 2), (1, 3), (3, 4), (2, 4)]),
    st.booleans(),
    st.integers(1, 6),
    st.sampled_from([12, 10, 9, 8, 12, 7]),
)

SPEC = Spec(
    title="Heavy lorry route",
    description="A haulier routes a load over weak bridges, with a few permits to crawl across.",
    entry=quickest_route,
    inputs=st.tuples(
        st.lists(road, min_size=4, max_size=8, unique_by=lambda r: r[:2]),
        st.sampled_from([3, 2, 3, 4, 1, 2, 0]),
        st.integers(9, 11),
        st.sampled_from([1, 2, 0]),
    ),
    examples=[
        (([(0, 1, 2, 8), (2, 1, 1, 12), (0, 2, 6, 12)], 2, 10, 1), (5, [0, 1, 2])),
        (([(0, 1, 2, 8), (2, 1, 1, 12), (0, 2, 6, 12)], 2, 10, 0), (6, [0, 2])),
        (([(0, 1, 2, 7)], 1, 10, 2), (-1, [])),
        (([], 0, 10, 0), (0, [0])),
    ],
    oracle=every_simple_route,
    properties=[visits_no_town_twice],
    names={
        "quickest_route": ["plan_haul", "fastest_way"],
        "excess": ["overload", "surplus"],
        "frontier": ["heap", "open_routes"],
        "settled": ["visited", "expanded"],
        "elapsed": ["driven", "so_far"],
    },
)
