def powered(lines: list[tuple[int, int, int]]) -> set[int]:
    """Return node 0 and all nodes joined to it by the two-way (a, b, hours) `lines`."""
    live = {0}
    size = 0
    while size != len(live):
        size = len(live)
        for left, right, _ in lines:
            if left in live or right in live:
                live.update((left, right))
    return live


def repair_order(lines: list[tuple[int, int, int]], shift: int) -> list[int]:
    """Return the indices of the `lines` that a crew repairs in `shift` hours, in order.

    A line (a, b, hours) joins two nodes both ways and needs that many hours of repair; with 0
    it works already. Power spreads from node 0 along working lines. The crew always takes the
    quickest line with exactly one powered end, the lowest index on a tie, and goes home when
    there is none or it would overrun the shift. The list is not changed.
    """
    state = list(lines)
    repaired: list[int] = []
    while True:
        live = powered([line for line in state if line[2] == 0])
        jobs = [
            (hours, index)
            for index, (left, right, hours) in enumerate(state)
            if (left in live) != (right in live) and hours <= shift
        ]
        if not jobs:
            return repaired
        hours, index = min(jobs)
        shift -= hours
        state[index] = (state[index][0], state[index][1], 0)
        repaired.append(index)


# ---- spec ----
import itertools

from hypothesis import strategies as st

from buglab.spec import Spec


def grow_one_node_at_a_time(lines: list[tuple[int, int, int]], shift: int) -> list[int]:
    grid, used = {0}, []
    ranked = sorted(range(len(lines)), key=lambda i: lines[i][2])
    for _ in lines:
        for i in ranked:
            if len(grid & set(lines[i][:2])) == 1:
                grid |= set(lines[i][:2])
                used.append(i)
                break
    spent = itertools.accumulate(lines[i][2] for i in used)
    return [i for i, total in zip(used, spent, strict=True) if lines[i][2] and total <= shift]


def fits_the_shift(result: list[int], lines: list[tuple[int, int, int]], shift: int) -> bool:
    return sum(lines[i][2] for i in result) <= shift


line = st.builds(
    lambda ends, hours: (*ends, hours),
    st.sampled_from(list(itertools.permutations(range(5), 2))),
    st.sampled_from([2, 1, 0, 3, 0, 4]),
)

SPEC = Spec(
    title="Storm repairs",
    description="After a storm, one crew restores power lines outwards from the substation.",
    entry=repair_order,
    inputs=st.tuples(st.lists(line, min_size=3, max_size=8), st.integers(1, 10)),
    examples=[
        (([(0, 1, 3), (1, 2, 0), (2, 3, 1), (0, 3, 4)], 4), [0, 2]),
        (([(1, 0, 2), (0, 2, 2)], 3), [0]),
        (([(1, 2, 1)], 8), []),
    ],
    oracle=grow_one_node_at_a_time,
    properties=[fits_the_shift],
    keeps_arguments=True,
    names={
        "repair_order": ["crew_plan", "plan_repairs"],
        "powered": ["energised", "supplied_nodes"],
        "live": ["supplied", "lit"],
        "repaired": ["mended", "fixed"],
        "jobs": ["candidates", "options"],
    },
)
