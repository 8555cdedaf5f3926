from bisect import bisect_left


def peak_window(clicks: list[int], length: int) -> tuple[int, int]:
    """Return (start, count) of the window that holds the most click times.

    A window starts at a click and covers start <= time < start + `length`, which is positive.
    The earliest wins a tie, and no clicks give (0, 0). `clicks` is unsorted, may repeat, and
    is not changed. It must handle 50,000 clicks quickly.
    """
    times = sorted(clicks)
    best_start, best_count = 0, 0
    for index, opening in enumerate(times):
        inside = bisect_left(times, opening + length) - index
        if inside > best_count:
            best_start, best_count = opening, inside
    return best_start, best_count


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def recount_each_window(clicks: list[int], length: int) -> tuple[int, int]:
    times = sorted(clicks)
    best_start, best_count = 0, 0
    for opening in times:
        inside = 0
        for moment in times[bisect_left(times, opening) :]:
            if moment < opening + length:
                inside += 1
        if inside > best_count:
            best_start, best_count = opening, inside
    return best_start, best_count


def count_each_tick(clicks: list[int], length: int) -> tuple[int, int]:
    found = [(t, sum(clicks.count(t + k) for k in range(length))) for t in clicks]
    return min(found, key=lambda pair: (-pair[1], pair[0]), default=(0, 0))


def starts_at_a_click(result: tuple[int, int], clicks: list[int], length: int) -> bool:
    return not clicks or (result[0] in clicks and 1 <= result[1] <= len(clicks))


SPEC = Spec(
    title="Geiger counter peak",
    description="A radiation monitor reports the busiest stretch in its log of detector clicks.",
    entry=peak_window,
    inputs=st.tuples(st.lists(st.integers(0, 30), max_size=12), st.integers(1, 9)),
    examples=[(([9, 1, 8, 4, 10], 3), (8, 3)), (([5, 2], 3), (2, 1)), (([], 4), (0, 0))],
    oracle=count_each_tick,
    properties=[starts_at_a_click],
    keeps_arguments=True,
    large=[
        ("list(range(50_000, 0, -1)), 20_000", (1, 20_000)),
        ("[i // 2 * 3 for i in range(50_000)], 30_001", (0, 20_002)),
    ],
    naive={peak_window: recount_each_window},
    names={
        "peak_window": ["busiest_window", "densest_burst"],
        "clicks": ["events", "detections"],
        "length": ["duration", "span"],
        "times": ["ordered", "timeline"],
        "inside": ["covered", "hits"],
    },
)
