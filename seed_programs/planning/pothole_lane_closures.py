from bisect import bisect_right


def closures(potholes: list[int], span: int) -> int:
    """Return the fewest lane closures that cover all `potholes`, given as metre marks.

    One closure serves at most 4 potholes, which lie at most `span` metres apart end to end.
    Marks may repeat, and `span` is not negative. The list is not changed.
    Must handle 50,000 potholes.
    """
    marks = sorted(potholes)
    needed = 0
    first = 0
    while first < len(marks):
        beyond = bisect_right(marks, marks[first] + span)
        first = min(beyond, first + 4)
        needed += 1
    return needed


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def best_of_all_groupings(potholes: list[int], span: int) -> int:
    marks = sorted(potholes)
    best = [0]
    for end in range(1, len(marks) + 1):
        starts = [s for s in range(end) if end - s <= 4 and marks[end - 1] - marks[s] <= span]
        best.append(1 + min(best[s] for s in starts))
    return best[-1]


def rescan(potholes: list[int], span: int) -> int:
    marks = sorted(potholes)
    needed = 0
    while marks:
        served = min(bisect_right(marks, marks[0] + span), 4)
        marks = [mark for index, mark in enumerate(marks) if index >= served]
        needed += 1
    return needed


def at_most_one_each(result: int, potholes: list[int], span: int) -> bool:
    return result <= len(set(potholes)) + len(potholes) // 4


SPEC = Spec(
    title="Lane closures",
    description="A road crew groups pothole repairs into as few lane closures as it can.",
    entry=closures,
    inputs=st.tuples(st.lists(st.integers(0, 20), max_size=12), st.integers(0, 12)),
    examples=[(([9, 1, 4], 3), 2), (([1, 2, 2, 3, 4], 10), 2), (([], 5), 0), (([5, 5], 0), 1)],
    oracle=best_of_all_groupings,
    properties=[at_most_one_each],
    keeps_arguments=True,
    large=[("list(range(150_000, 0, -3)), 2", 50_000), ("list(range(50_000)), 1", 25_000)],
    naive={closures: rescan},
    names={
        "closures": ["count_closures", "fewest_closures"],
        "potholes": ["defects", "holes"],
        "span": ["reach", "max_length"],
        "needed": ["used", "total"],
        "beyond": ["out_of_reach", "cutoff"],
    },
)
