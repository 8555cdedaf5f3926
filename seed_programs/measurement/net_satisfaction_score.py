from collections import Counter


def net_satisfaction(answers: list[int], quorum: int) -> int | None:
    """Return the percentage of pleased respondents minus that of displeased ones.

    Answers run from 1 to 7; 0 means skipped and is left out altogether. Pleased is 6 or more,
    displeased is 3 or less. Round the difference down, towards minus infinity. Return None
    if fewer than `quorum` (positive) people answered.
    """
    tally = Counter(answers)
    answered = len(answers) - tally[0]
    if answered < quorum:
        return None
    pleased = sum(tally[mark] for mark in range(6, 8))
    displeased = sum(tally[mark] for mark in range(1, 4))
    return 100 * (pleased - displeased) // answered


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def search_the_scale(answers: list[int], quorum: int) -> int | None:
    votes = [100 if a >= 6 else -100 if a <= 3 else 0 for a in answers if a]
    if len(votes) < quorum:
        return None
    return max(p for p in range(-100, 101) if p * len(votes) <= sum(votes))


def is_a_percentage(score: int | None, answers: list[int], quorum: int) -> bool:
    return score is None or abs(score) <= 100


SPEC = Spec(
    title="Net satisfaction score",
    description="A staff survey sums up each seven-point question in one number.",
    entry=net_satisfaction,
    inputs=st.tuples(st.lists(st.integers(0, 7), min_size=3, max_size=12), st.integers(1, 4)),
    examples=[(([7, 6, 3, 0, 5], 4), 25), (([1, 4, 5], 1), -34), (([0, 0, 7], 2), None)],
    oracle=search_the_scale,
    properties=[is_a_percentage],
    names={
        "net_satisfaction": ["net_approval", "question_score"],
        "answers": ["responses", "ratings"],
        "quorum": ["min_replies", "needed"],
        "tally": ["counts", "histogram"],
        "answered": ["base", "respondents"],
    },
    variants=[
        Variant(
            replace={"6 or more": "5 or more", "range(6, 8)": "range(5, 8)", "a >= 6": "a >= 5"},
            examples=[(([7, 6, 3, 0, 5], 4), 50), (([1, 4, 5], 1), 0), (([0, 0, 7], 2), None)],
        ),
        Variant(
            replace={"fewer than `quorum`": "at most `quorum`", " < quorum": " <= quorum"},
            examples=[(([7, 6, 3, 0, 5], 4), None), (([1, 4, 5], 2), -34), (([7, 7], 1), 100)],
        ),
    ],
)
