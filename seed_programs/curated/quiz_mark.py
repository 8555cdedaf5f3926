def term_mark(scores: list[int]) -> int:
    """Return a pupil's mark for the term: the mean of the quiz `scores`, rounded down.

    A pupil who sat three quizzes or more has one lowest score left out.
    A pupil who sat none gets 0.
    """
    if not scores:
        return 0
    counted = sorted(scores)
    if len(counted) >= 3:
        counted = counted[1:]
    return sum(counted) // len(counted)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def from_the_total(scores: list[int]) -> int:
    if len(scores) > 2:
        return (sum(scores) - min(scores)) // (len(scores) - 1)
    return sum(scores) // max(1, len(scores))


SPEC = Spec(
    title="Term mark",
    description="A teacher turns a pupil's quiz scores into one mark.",
    entry=term_mark,
    inputs=st.tuples(st.lists(st.integers(0, 100), max_size=7)),
    examples=[(([70, 81],), 75), (([90, 40, 80],), 85), (([64],), 64), (([],), 0)],
    oracle=from_the_total,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="easy",
        flaws=[
            Flaw(
                "edge_case",
                "    if len(counted) >= 3:\n        counted = counted[1:]\n",
                "    counted = counted[1:]\n",
            )
        ],
    ),
)
