import math


def latency_estimate(samples: list[tuple[int, int]], decay: int) -> float:
    """Return the estimate after the (time, latency) `samples`, which are in time order.

    It starts as 0.0. A latency above the estimate replaces it. Any other pulls it closer:
    their difference is multiplied by exp(-gap / `decay`), where gap is the time since the
    previous sample (or since 0). `decay` is positive.
    """
    estimate = 0.0
    previous = 0
    for moment, latency in samples:
        if latency > estimate:
            estimate = float(latency)
        else:
            weight = math.exp((previous - moment) / decay)
            estimate = latency + (estimate - latency) * weight
        previous = moment
    return estimate


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def tick_by_tick(samples: list[tuple[int, int]], decay: int) -> float:
    level, clock = 0.0, 0
    for moment, latency in samples:
        while clock < moment:
            level += (latency - level) * -math.expm1(-1 / decay)
            clock += 1
        level = max(level, float(latency))
    return level


def between_last_and_peak(estimate: float, samples: list[tuple[int, int]], decay: int) -> bool:
    values = [0] + [latency for _, latency in samples]
    return values[-1] <= estimate <= max(values) + 1e-9


SPEC = Spec(
    title="Peak latency estimate",
    description="A balancer's latency score jumps up at once and comes down slowly.",
    entry=latency_estimate,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(0, 20), st.integers(0, 90)), max_size=6).map(sorted),
        st.integers(1, 12),
    ),
    examples=[
        (([(1, 20), (2, 50)], 5), 50.0),
        (([(2, 30), (7, 20)], 5), 23.678794411714424),
        (([], 3), 0.0),
    ],
    oracle=tick_by_tick,
    properties=[between_last_and_peak],
    names={
        "latency_estimate": ["peak_average", "smoothed_latency"],
        "samples": ["readings", "probes"],
        "decay": ["time_constant", "tau"],
        "previous": ["last_seen", "last_time"],
        "weight": ["factor", "kept"],
    },
)
