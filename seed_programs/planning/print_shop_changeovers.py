from itertools import groupby


def press_order(jobs: list[tuple[str, int]], loaded: str) -> list[tuple[str, int]]:
    """Merge (ink, sheets) `jobs` into one (ink, total sheets) run per ink, in print order.

    The `loaded` ink goes first, saving a wash, and "black" otherwise goes last.
    Other runs go largest first, ties alphabetically. The list is not changed.
    """
    runs = []
    for ink, batch in groupby(sorted(jobs), key=lambda job: job[0]):
        total = sum(sheets for _, sheets in batch)
        runs.append((ink, total))
    runs.sort(key=lambda run: (run[0] != loaded, run[0] == "black", -run[1]))
    return runs


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def pick_next_ink(jobs: list[tuple[str, int]], loaded: str) -> list[tuple[str, int]]:
    left = {ink: sum(n for other, n in jobs if other == ink) for ink, _ in jobs}
    order = []
    while left:
        choices = [loaded] if loaded in left else sorted(left.keys() - {"black"}) or ["black"]
        ink = max(choices, key=left.__getitem__)
        order.append((ink, left.pop(ink)))
    return order


def prints_every_sheet(
    result: list[tuple[str, int]], jobs: list[tuple[str, int]], loaded: str
) -> bool:
    return sum(n for _, n in result) == sum(n for _, n in jobs)


inks = st.sampled_from(["red", "black", "cyan", "gold"])

SPEC = Spec(
    title="Press changeovers",
    description="A print shop orders its jobs so that the press is washed as seldom as possible.",
    entry=press_order,
    inputs=st.tuples(st.lists(st.tuples(inks, st.integers(1, 5)), max_size=7), inks),
    examples=[
        (
            ([("black", 9), ("red", 2), ("cyan", 3), ("red", 2)], "gold"),
            [("red", 4), ("cyan", 3), ("black", 9)],
        ),
        (
            ([("red", 2), ("cyan", 2), ("black", 1)], "black"),
            [("black", 1), ("cyan", 2), ("red", 2)],
        ),
        (([], "red"), []),
    ],
    oracle=pick_next_ink,
    properties=[prints_every_sheet],
    keeps_arguments=True,
    names={
        "press_order": ["plan_runs", "print_sequence"],
        "jobs": ["tickets", "requests"],
        "loaded": ["current", "on_press"],
        "batch": ["same_ink", "bundle"],
        "runs": ["merged", "schedule"],
    },
)
