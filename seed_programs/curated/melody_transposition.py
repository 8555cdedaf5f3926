def transpose(notes: list[int], semitones: int) -> list[int]:
    """Return the MIDI `notes` moved up by `semitones`, or down if that is negative.

    A note that lands outside the piano's keys, 21 to 108 inclusive, is brought back onto
    them by as few octaves of 12 semitones as possible.
    """
    moved = []
    for note in notes:
        pitch = note + semitones
        while pitch < 21:
            pitch += 12
        while pitch > 108:
            pitch -= 12
        moved.append(pitch)
    return moved


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def nearest_key_of_that_name(notes: list[int], semitones: int) -> list[int]:
    wanted = [note + semitones for note in notes]
    return [
        min((abs(key - p), key) for key in range(21, 109) if key % 12 == p % 12)[1] for p in wanted
    ]


SPEC = Spec(
    title="Transposing a melody",
    description="A score editor moves a piano part into another key.",
    entry=transpose,
    inputs=st.tuples(
        st.lists(st.integers(21, 108) | st.integers(21, 30) | st.integers(99, 108), max_size=6),
        st.integers(-26, 26),
    ),
    examples=[
        (([60, 64, 67], 2), [62, 66, 69]),
        (([23, 22], -2), [21, 32]),
        (([100, 107], 5), [105, 100]),
    ],
    oracle=nearest_key_of_that_name,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="easy",
        flaws=[Flaw("comparison_error", "pitch < 21", "pitch <= 21")],
    ),
)
