from functools import cache


def task_float(durations: list[int], waits: list[tuple[int, int, int]], due: int) -> list[int]:
    """Return how many days each task can slip without the site finishing after day `due`.

    Task i takes `durations[i]` days and cannot start before day 0. Each (before, after, lag)
    in `waits` lets task after start no sooner than lag days after task before ends. A negative
    lag allows an overlap. There are no cycles. A task's slip is its latest possible start
    minus its earliest. Raise ValueError if some task cannot end by day `due`.
    """

    @cache
    def earliest(task: int) -> int:
        """Return the first day on which `task` can start."""
        start = 0
        for before, after, lag in waits:
            if after == task:
                start = max(start, earliest(before) + durations[before] + lag)
        return start

    @cache
    def latest(task: int) -> int:
        """Return the last day on which `task` can start."""
        ends = [latest(after) - lag for before, after, lag in waits if before == task]
        return min([due, *ends]) - durations[task]

    slips = [latest(task) - earliest(task) for task in range(len(durations))]
    if any(slip < 0 for slip in slips):
        raise ValueError("the due day cannot be met")
    return slips


# ---- spec ----
import itertools
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def delay_until_late(durations: list[int], waits: Any, due: int) -> list[int]:
    def settle(starts: list[int]) -> list[int]:
        for _ in durations:
            for a, b, lag in waits:
                starts[b] = max(starts[b], starts[a] + durations[a] + lag)
        return starts

    def late(starts: list[int]) -> bool:
        return any(s + d > due for s, d in zip(starts, durations, strict=True))

    base = settle([0] * len(durations))
    if late(base):
        raise ValueError
    return [
        next(
            n
            for n in itertools.count()
            if late(settle([*base[:t], base[t] + n + 1, *base[t + 1 :]]))
        )
        for t in range(len(durations))
    ]


def slips_fit(result: list[int], durations: list[int], waits: Any, due: int) -> bool:
    return all(0 <= s <= due - d for s, d in zip(result, durations, strict=True))


@st.composite
def sites(draw: st.DrawFn) -> tuple[Any, ...]:
    durations = draw(st.lists(st.integers(1, 5), min_size=2, max_size=5))
    order = draw(st.permutations(range(len(durations))))
    pairs = draw(
        st.lists(st.sampled_from(list(itertools.combinations(order, 2))), max_size=5, unique=True)
    )
    waits = [(a, b, draw(st.integers(-3, 3))) for a, b in pairs]
    return durations, waits, sum(durations) + draw(st.integers(-2, 4))


SPEC = Spec(
    title="Task float",
    description="A site manager finds how far each task may slip, given lags and overlaps.",
    entry=task_float,
    inputs=sites(),
    examples=[
        (([3, 2, 1], [(0, 1, 1)], 6), [0, 0, 5]),
        (([4, 1], [(0, 1, -3)], 5), [1, 3]),
        (([3, 2], [(0, 1, 0)], 4), ValueError),
    ],
    oracle=delay_until_late,
    properties=[slips_fit],
    textbook=True,
    names={
        "task_float": ["slack_days", "allowed_slips"],
        "durations": ["lengths", "work_days"],
        "waits": ["constraints", "dependencies"],
        "due": ["deadline", "handover"],
        "slips": ["margins", "leeway"],
    },
)
