from typing import Any


def play_section(section: list[Any]) -> list[str]:
    """Return the bars of `section` in the order in which they are played.

    An item is a bar's name, or a pair (times, inner section) that is played `times` times
    over. An inner section may hold such pairs too.
    """
    played = []
    for item in section:
        if isinstance(item, str):
            played.append(item)
        else:
            times, inner = item
            played.extend(play_section(inner) * times)
    return played


def bar_at(score: list[Any], beats_per_bar: int, beat: int) -> str:
    """Return the bar that sounds on `beat` of the section `score`, counting beats from 0.

    Return "end" if the piece is over by then.
    """
    played = play_section(score)
    index = beat // beats_per_bar
    return played[index] if index < len(played) else "end"


def cue_sheet(score: list[Any], beats_per_bar: int, cues: list[int]) -> list[str]:
    """Return `bar_at` for each beat in `cues`, in the order given. No cue is negative."""
    return [bar_at(score, beats_per_bar, beat) for beat in cues]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def play_from_a_stack(score: list[Any], beats_per_bar: int, cues: list[int]) -> list[str]:
    beats: list[str] = []
    ahead = score[::-1]
    while ahead:
        item = ahead.pop()
        if isinstance(item, tuple):
            ahead += item[1][::-1] * item[0]
        else:
            beats += [item] * beats_per_bar
    sounding = dict(enumerate(beats))
    return [sounding.get(cue, "end") for cue in cues]


def sections(items: st.SearchStrategy[Any]) -> st.SearchStrategy[list[Any]]:
    return st.lists(items, min_size=1, max_size=3)


bars = st.sampled_from("ABCDE")
repeat = st.tuples(st.integers(2, 3), sections(bars))
outer_repeat = st.tuples(st.integers(2, 3), sections(bars | repeat))

SPEC = Spec(
    title="Cue sheet",
    description="A stage manager looks up which bar of the music is playing at each lighting cue.",
    entry=cue_sheet,
    inputs=st.tuples(
        sections(bars | repeat | outer_repeat),
        st.integers(2, 4),
        st.lists(st.integers(0, 20), min_size=1, max_size=5),
    ),
    examples=[
        ((["A", "B"], 4, [3, 4, 8]), ["A", "B", "end"]),
        (([(2, ["A", "B"]), "C"], 3, [6, 12]), ["A", "C"]),
        (([(2, ["A", (2, ["B"])]), "C"], 2, [4, 6, 12]), ["B", "A", "C"]),
    ],
    oracle=play_from_a_stack,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[Flaw("variable_error", "if index < len(played)", "if index < len(score)")],
    ),
)
