import itertools


def combo_score(notes: str) -> int:
    """Return the score for `notes`: P is perfect (30 points), G good (10) and x a miss.

    In each unbroken run of hits, the first two count once, the next two twice, and all later
    ones three times. Each run of misses costs 25 points per miss after its first, and the
    running score never drops below zero.
    """
    score = 0
    for missed, run in itertools.groupby(notes, key=lambda note: note == "x"):
        if missed:
            score = max(0, score - 25 * (len(list(run)) - 1))
            continue
        for index, note in enumerate(run):
            multiplier = min(index // 2 + 1, 3)
            score += multiplier * (30 if note == "P" else 10)
    return score


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def look_back_at_each_note(notes: str) -> int:
    total = 0
    for i, mark in enumerate(notes):
        chain = len(notes[:i].split("x")[-1])
        total += {"P": 30, "G": 10, "x": 0}[mark] * (1 + (chain >= 2) + (chain >= 4))
        if notes[: i + 1].endswith("xx"):
            total -= min(total, 25)
    return total


def at_most_ninety_a_note(result: int, notes: str) -> bool:
    return 0 <= result <= 90 * len(notes)


SPEC = Spec(
    title="Rhythm combo score",
    description="A rhythm game rewards streaks of hits and punishes repeated misses.",
    entry=combo_score,
    inputs=st.tuples(
        st.lists(st.sampled_from(["P", "G", "PG", "GPP", "x", "xx"]), max_size=9).map("".join)
    ),
    examples=[(("PGPGP",), 210), (("PPxxG",), 45), (("GxxxP",), 30), (("",), 0)],
    oracle=look_back_at_each_note,
    properties=[at_most_ninety_a_note],
    names={
        "combo_score": ["song_score", "rate_performance"],
        "notes": ["judgements", "played"],
        "score": ["points", "earned"],
        "run": ["streak", "stretch"],
        "multiplier": ["factor", "boost"],
    },
)
