def distance_to_sea(reaches: list[tuple[int, int]], gauge: int, known: dict[int, int]) -> int:
    """Return the distance from `gauge` to the sea, recording every distance found in `known`.

    `known` maps gauges to their distances, and already maps the sea, -1, to 0.
    """
    path = []
    while gauge not in known:
        path.append(gauge)
        gauge = reaches[gauge][0]
    distance = known[gauge]
    for upstream in reversed(path):
        distance += reaches[upstream][1]
        known[upstream] = distance
    return distance


def remotest_gauge(reaches: list[tuple[int, int]], tidal: int) -> tuple[int, int, int]:
    """Return (gauge farthest from the sea, its distance, number of tidal gauges).

    `reaches[i]` is (next gauge downstream of gauge i, kilometres to it), where -1 is the sea.
    There is at least one gauge and no loop. The lowest index wins a tie. A gauge is tidal if
    it is at most `tidal` kilometres from the sea. Rivers may be chains of 20,000 gauges.
    """
    known = {-1: 0}
    distances = [distance_to_sea(reaches, gauge, known) for gauge in range(len(reaches))]
    farthest = max(distances)
    near = sum(1 for distance in distances if distance <= tidal)
    return distances.index(farthest), farthest, near


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def ask_downstream(reaches: list[tuple[int, int]], gauge: int, known: dict[int, int]) -> int:
    if gauge not in known:
        below, length = reaches[gauge]
        known[gauge] = length + distance_to_sea(reaches, below, known)
    return known[gauge]


def relax_until_settled(reaches: list[tuple[int, int]], tidal: int) -> tuple[int, int, int]:
    km = [0] * len(reaches)
    for _ in reaches:
        km = [step + (km[to] if to >= 0 else 0) for to, step in reaches]
    top = min(range(len(km)), key=lambda i: -km[i])
    return top, km[top], len(km) - sum(x > tidal for x in km)


def beats_every_reach(result: Any, reaches: list[tuple[int, int]], tidal: int) -> bool:
    return all(result[1] >= step for _, step in reaches)


@st.composite
def networks(draw: Any) -> list[tuple[int, int]]:
    order = draw(st.permutations(range(draw(st.integers(1, 8)))))
    links = {g: draw(st.sampled_from([-1, *order[:i]][::-1])) for i, g in enumerate(order)}
    return [(links[g], draw(st.integers(1, 5))) for g in sorted(links)]


SPEC = Spec(
    title="River mouth distances",
    description="A river map links each gauge to the next one downstream.",
    entry=remotest_gauge,
    inputs=st.tuples(networks(), st.integers(0, 10)),
    examples=[
        (([(1, 4), (-1, 2), (1, 3)], 5), (0, 6, 2)),
        (([(-1, 3), (-1, 3)], 2), (0, 3, 0)),
        (([(-1, 1), (0, 1), (1, 5)], 7), (2, 7, 3)),
    ],
    oracle=relax_until_settled,
    properties=[beats_every_reach],
    large=[
        ("[(i + 1, 2) for i in range(19_999)] + [(-1, 2)], 10", (0, 40_000, 5)),
        ("[(-1, 1)] + [(i + 2, 1) for i in range(19_998)] + [(0, 3)], 4", (1, 20_002, 2)),
    ],
    naive={distance_to_sea: ask_downstream},
    names={
        "remotest_gauge": ["survey_river", "headwater_summary"],
        "reaches": ["segments", "network"],
        "known": ["solved", "cache"],
        "path": ["pending", "route"],
        "farthest": ["longest", "greatest"],
    },
)
