import itertools


def assign_channels(count: int, overlaps: list[tuple[int, int]]) -> list[int]:
    """Return a channel for each of `count` access points, numbered from 0.

    The two different points of each pair in `overlaps` need channels at least 2 apart.
    Channels start at 1, and a point with k distinct neighbours gets at most 3 * k + 1.
    Any such plan is right.
    """
    channels: list[int] = []
    for point in range(count):
        taken = [channels[min(pair)] for pair in overlaps if max(pair) == point]
        for channel in itertools.count(1):
            if all(abs(channel - other) >= 2 for other in taken):
                channels.append(channel)
                break
    return channels


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def is_clear_plan(result: object, count: int, overlaps: list[tuple[int, int]]) -> bool:
    if not isinstance(result, list) or len(result) != count:
        return False
    for point, channel in enumerate(result):
        near = {a + b - point for a, b in overlaps if point in (a, b)}
        if type(channel) is not int or not 1 <= channel <= 3 * len(near) + 1:
            return False
    return all(abs(result[a] - result[b]) > 1 for a, b in overlaps)


def sites(count: int) -> Any:
    pairs = st.sampled_from(list(itertools.permutations(range(count), 2)))
    return st.tuples(st.just(count), st.lists(pairs, min_size=1, max_size=8, unique=True))


SPEC = Spec(
    title="Wi-Fi channels",
    description="Access points whose coverage overlaps must not use the same or adjacent channels.",
    entry=assign_channels,
    inputs=st.integers(3, 6).flatmap(sites),
    examples=[
        ((2, []), [1, 1]),
        ((3, [(0, 1), (2, 1)]), [1, 3, 1]),
        ((3, [(0, 1), (1, 2), (2, 0)]), [1, 3, 5]),
    ],
    accepts=is_clear_plan,
    names={
        "assign_channels": ["channel_plan", "tune_points"],
        "overlaps": ["conflicts", "clashes"],
        "taken": ["nearby", "in_use"],
        "point": ["station", "node"],
        "other": ["used", "rival"],
    },
)
