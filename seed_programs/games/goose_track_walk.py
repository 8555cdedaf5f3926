def walk_track(rolls: list[int], finish: int, geese: list[int]) -> list[int]:
    """Return the pawn's square after each roll, starting from square 0.

    A pawn that would pass `finish` bounces back by the excess. One that lands on a square in
    `geese` without having bounced moves by the same roll once more, stopping at `finish` at
    most. Reaching `finish` ends the game and later rolls are ignored. No roll exceeds `finish`.
    """
    square = 0
    trail = []
    for roll in rolls:
        square += roll
        if square > finish:
            square = 2 * finish - square
        elif square in geese:
            square = min(square + roll, finish)
        trail.append(square)
        if square == finish:
            break
    return trail


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def step_by_step(rolls: list[int], finish: int, geese: list[int]) -> list[int]:
    seen = [0]
    for pips in rolls:
        at, way = seen[-1], 1
        if at == finish:
            continue
        for _ in range(pips):
            way = -1 if at == finish else way
            at += way
        for _ in range(pips if way == 1 and at in geese else 0):
            at += at < finish
        seen.append(at)
    return seen[1:]


def stays_on_the_board(result: list[int], rolls: Any, finish: int, geese: Any) -> bool:
    return all(0 <= at <= finish for at in result) and finish not in result[:-1]


SPEC = Spec(
    title="Goose track",
    description="A race game must be finished on an exact roll, and goose squares give a boost.",
    entry=walk_track,
    inputs=st.tuples(
        st.lists(st.integers(1, 6), min_size=2, max_size=9),
        st.integers(6, 18),
        st.lists(st.integers(1, 16), max_size=5, unique=True),
    ),
    examples=[
        (([3, 6, 2, 5], 10, [3, 8]), [6, 8, 10]),
        (([6, 1], 9, [6]), [9]),
        (([2, 1], 9, [2, 4]), [4, 5]),
        (([], 6, []), []),
    ],
    oracle=step_by_step,
    properties=[stays_on_the_board],
    names={
        "walk_track": ["pawn_positions", "follow_rolls"],
        "rolls": ["throws", "dice"],
        "finish": ["goal", "last_square"],
        "geese": ["boosts", "goose_squares"],
        "trail": ["visited", "history"],
    },
)
