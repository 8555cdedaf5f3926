def apply_swaps(rota: list[str], swaps: list[tuple[int, int]]) -> list[str]:
    """Return the playground `rota`, a teacher per day, after trying `swaps` in order.

    A swap exchanges the teachers of two valid day indexes. It is dropped if afterwards
    either of those days has the same teacher as a day next to it. The rota does not wrap
    around, and the list passed in is not changed.
    """
    plan = list(rota)
    for one, other in swaps:
        plan[one], plan[other] = plan[other], plan[one]
        doubled = [day for day in range(1, len(plan)) if plan[day - 1] == plan[day]]
        if any(day in (one, other) or day - 1 in (one, other) for day in doubled):
            plan[one], plan[other] = plan[other], plan[one]
    return plan


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def try_on_a_copy(rota: list[str], swaps: list[tuple[int, int]]) -> list[str]:
    board = dict(enumerate(rota))
    for a, b in swaps:
        trial = {**board, a: board[b], b: board[a]}
        if all(trial[d] not in (trial.get(d - 1), trial.get(d + 1)) for d in (a, b)):
            board = trial
    return list(board.values())


def same_duties_each(result: list[str], rota: list[str], swaps: Any) -> bool:
    return sorted(result) == sorted(rota)


SPEC = Spec(
    title="Playground duty swaps",
    description="Teachers trade playground duties, unless a trade means two days in a row.",
    entry=apply_swaps,
    inputs=st.tuples(
        st.lists(st.sampled_from("abcd"), min_size=5, max_size=7),
        st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=4),
    ),
    examples=[
        ((["a", "b", "c"], [(0, 2)]), ["c", "b", "a"]),
        ((["a", "b", "a"], [(0, 1)]), ["a", "b", "a"]),
        ((["a", "a", "b", "c", "d"], [(3, 4)]), ["a", "a", "b", "d", "c"]),
    ],
    oracle=try_on_a_copy,
    properties=[same_duties_each],
    keeps_arguments=True,
    names={
        "apply_swaps": ["trade_duties", "rota_after_swaps"],
        "swaps": ["trades", "requests"],
        "plan": ["current", "updated"],
        "doubled": ["repeats", "back_to_back"],
        "one": ["left", "given"],
    },
)
