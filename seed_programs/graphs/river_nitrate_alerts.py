def nitrate_peak(
    downstream: list[int], discharges: list[int], wetlands: list[int]
) -> tuple[int, int]:
    """Return the reach of a river that passes on the most nitrate, and that load.

    Reach i flows into reach `downstream[i]`, or into the sea if that is -1. There is at least
    one reach and no cycle. A reach carries its own entry of `discharges` plus all that flows
    into it. It passes all of that on, except that a reach in `wetlands` passes on half,
    rounded down. A tie goes to the lowest reach number. Rivers may be 20,000 reaches long.
    """
    feeders = [0] * len(downstream)
    for outlet in downstream:
        if outlet != -1:
            feeders[outlet] += 1
    loads = list(discharges)
    filtered = set(wetlands)
    ready = [reach for reach, count in enumerate(feeders) if count == 0]
    while ready:
        reach = ready.pop()
        if reach in filtered:
            loads[reach] //= 2
        outlet = downstream[reach]
        if outlet == -1:
            continue
        loads[outlet] += loads[reach]
        feeders[outlet] -= 1
        if feeders[outlet] == 0:
            ready.append(outlet)
    peak = max(loads)
    return loads.index(peak), peak


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def settle(downstream: list[int], discharges: list[int], wetlands: list[int]) -> tuple[int, int]:
    reaches = range(len(downstream))
    out = [0 for _ in reaches]
    for _ in reaches:
        out = [
            (discharges[r] + sum(out[u] for u in reaches if downstream[u] == r))
            // (1 + (r in wetlands))
            for r in reaches
        ]
    return max(enumerate(out), key=lambda pair: pair[1])


def climb_upstream(
    downstream: list[int], discharges: list[int], wetlands: list[int]
) -> tuple[int, int]:
    feeders: dict[int, list[int]] = {}
    for reach, outlet in enumerate(downstream):
        feeders.setdefault(outlet, []).append(reach)
    loads = list(discharges)
    filtered = set(wetlands)

    def passed_on(reach: int) -> int:
        """Record and return the load that leaves `reach`."""
        for feeder in feeders.get(reach, []):
            loads[reach] += passed_on(feeder)
        if reach in filtered:
            loads[reach] //= 2
        return loads[reach]

    for mouth in feeders[-1]:
        passed_on(mouth)
    peak = max(loads)
    return loads.index(peak), peak


def creates_no_nitrate(
    result: tuple[int, int], downstream: Any, discharges: list[int], wetlands: Any
) -> bool:
    return 0 <= result[1] <= sum(discharges)


@st.composite
def rivers(draw: st.DrawFn) -> tuple[Any, ...]:
    order = draw(st.permutations(range(draw(st.integers(1, 7)))))
    downstream = [-1] * len(order)
    for place, reach in enumerate(order):
        downstream[reach] = draw(st.sampled_from([*order[:place], -1]))
    discharges = [draw(st.integers(0, 12)) for _ in order]
    return downstream, discharges, draw(st.lists(st.sampled_from(order), max_size=3, unique=True))


SPEC = Spec(
    title="River nitrate",
    description="A water authority looks for the stretch of river with the heaviest nitrate load.",
    entry=nitrate_peak,
    inputs=rivers(),
    examples=[
        (([2, 2, -1], [4, 5, 1], [1]), (2, 7)),
        (([-1, 0], [1, 8], [0]), (1, 8)),
        (([-1, -1], [3, 3], []), (0, 3)),
    ],
    oracle=settle,
    properties=[creates_no_nitrate],
    large=[
        ("[*range(1, 20_000), -1], [2] * 20_000, []", (19_999, 40_000)),
        ("list(range(-1, 19_999)), [1] * 20_000, [0]", (1, 19_999)),
    ],
    naive={nitrate_peak: climb_upstream},
    names={
        "nitrate_peak": ["worst_reach", "heaviest_load"],
        "downstream": ["flows_into", "drains_to"],
        "discharges": ["runoff", "inputs"],
        "feeders": ["tributaries", "inflows"],
        "outlet": ["receiver", "below"],
    },
)
