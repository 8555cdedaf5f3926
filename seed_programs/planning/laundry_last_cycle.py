import heapq


def finishing_time(loads: list[int], washers: int, rinse: int) -> int:
    """Return the minute at which the last load is done, or 0 without loads.

    `loads` are durations. From minute 0, the longest remaining load goes to whichever of the
    `washers` (at least one) is free first. After a load of over 40 minutes, its washer
    stays blocked for `rinse` more minutes. The list is not changed.
    """
    free_at = [0] * washers
    finish = 0
    for load in sorted(loads, reverse=True):
        done = heapq.heappop(free_at) + load
        finish = max(finish, done)
        heapq.heappush(free_at, done + rinse if load > 40 else done)
    return finish


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def watch_the_clock(loads: list[int], washers: int, rinse: int) -> int:
    waiting, busy, ends, minute = sorted(loads), [0] * washers, [0], 0
    while waiting:
        for washer in range(washers):
            if waiting and busy[washer] <= minute:
                load = waiting.pop()
                ends.append(minute + load)
                busy[washer] = minute + load + rinse * (load > 40)
        minute += 1
    return max(ends)


def all_work_fits(result: int, loads: list[int], washers: int, rinse: int) -> bool:
    return result * washers >= sum(loads)


SPEC = Spec(
    title="Laundry finishing time",
    description="A hotel laundry runs its longest loads first and rinses washers after heavy ones.",
    entry=finishing_time,
    inputs=st.tuples(
        st.lists(st.sampled_from([15, 30, 31, 39, 40, 41, 50, 60]), max_size=7),
        st.integers(1, 3),
        st.integers(0, 15),
    ),
    examples=[
        (([30, 50, 40], 2, 5), 70),
        (([15, 50], 1, 5), 70),
        (([60], 2, 9), 60),
        (([], 1, 5), 0),
    ],
    oracle=watch_the_clock,
    properties=[all_work_fits],
    keeps_arguments=True,
    names={
        "finishing_time": ["last_load_done", "laundry_end"],
        "washers": ["machines", "drums"],
        "rinse": ["flush", "cooldown"],
        "free_at": ["available", "ready_times"],
        "finish": ["latest", "last_end"],
    },
    variants=[
        Variant(
            replace={"over 40 minutes": "40 minutes or more", "load > 40": "load >= 40"},
            examples=[(([40, 15], 1, 5), 60), (([39, 15], 1, 5), 54)],
        ),
        Variant(
            replace={"over 40 minutes": "over 30 minutes", "load > 40": "load > 30"},
            examples=[(([31, 15], 1, 5), 51), (([30, 15], 1, 5), 45)],
        ),
    ],
)
