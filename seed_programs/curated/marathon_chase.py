def waits_for_faster(times: list[int]) -> list[int]:
    """Return, for each runner, how many places later the next faster runner started.

    `times` holds the runners' times in starting order, and faster means a strictly lower
    time. A runner with nobody faster behind gets 0.
    """
    waits = [0] * len(times)
    unbeaten: list[int] = []
    for place, time in enumerate(times):
        while unbeaten and times[unbeaten[-1]] > time:
            earlier = unbeaten.pop()
            waits[earlier] = place - earlier
        unbeaten.append(place)
    return waits


def chase_summary(times: list[int]) -> tuple[int, int]:
    """Return how many runners had nobody faster behind, and the sum of `waits_for_faster`.

    It must cope with a field of up to 60,000 runners.
    """
    waits = waits_for_faster(times)
    return waits.count(0), sum(waits)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Spec


def scan_ahead(times: list[int]) -> list[int]:
    waits = []
    for place, time in enumerate(times):
        wait = 0
        for later in range(place + 1, len(times)):
            if times[later] < time:
                wait = later - place
                break
        waits.append(wait)
    return waits


def from_all_pairs(times: list[int]) -> tuple[int, int]:
    gaps = [[gap for gap, t in enumerate(times[i:]) if t < time] for i, time in enumerate(times)]
    return gaps.count([]), sum(min(found) for found in gaps if found)


SPEC = Spec(
    title="Marathon start order",
    description="A marathon's organisers measure how well the start order matched the times run.",
    entry=chase_summary,
    inputs=st.tuples(st.lists(st.integers(180, 190), max_size=10)),
    examples=[(([],), (0, 0)), (([185, 190, 182],), (1, 3)), (([181, 181, 184, 183],), (3, 1))],
    oracle=from_all_pairs,
    large=[
        ("[9000 + i // 5 for i in range(60_000)]", (60_000, 0)),
        ("[*range(9000, 68_999), 8000]", (1, 1_799_970_000)),
    ],
    naive={waits_for_faster: scan_ahead},
    curated=Curated(task_id="optimize_and_fix", difficulty="hard"),
)
