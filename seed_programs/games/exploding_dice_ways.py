def ways_to_reach(target: int, sides: int, rerolls: int) -> int:
    """Count the throws of an exploding die whose total is at least `target`.

    The die shows 1 to `sides`. Its top face is added and rolled again, at most `rerolls` times.
    A throw is any sequence of `rerolls` + 1 faces; faces after the rolling has stopped add
    nothing, but still make throws distinct.
    """
    direct = max(0, min(sides, sides - target + 1))
    if rerolls == 0:
        return direct
    unused: int = sides**rerolls
    stopping = max(0, direct - 1)
    return stopping * unused + ways_to_reach(target - sides, sides, rerolls - 1)


# ---- spec ----
from itertools import product

from hypothesis import strategies as st

from buglab.spec import Spec


def list_the_throws(target: int, sides: int, rerolls: int) -> int:
    hits = 0
    for faces in product(range(1, sides + 1), repeat=rerolls + 1):
        last = next((i for i, face in enumerate(faces) if face != sides), rerolls)
        hits += sum(faces[: last + 1]) >= target
    return hits


def at_most_all_throws(ways: int, target: int, sides: int, rerolls: int) -> bool:
    return bool(0 <= ways <= sides ** (rerolls + 1))


SPEC = Spec(
    title="Exploding dice odds",
    description="A role-playing aid counts the throws that pass a skill check.",
    entry=ways_to_reach,
    inputs=st.tuples(st.integers(-1, 13), st.integers(2, 7), st.integers(0, 3)),
    examples=[((5, 6, 0), 2), ((5, 6, 1), 12), ((9, 6, 1), 4), ((0, 2, 2), 8), ((9, 4, 1), 0)],
    oracle=list_the_throws,
    properties=[at_most_all_throws],
    names={
        "ways_to_reach": ["passing_throws", "count_successes"],
        "target": ["difficulty", "goal"],
        "rerolls": ["explosions", "extra_rolls"],
        "direct": ["high_faces", "enough"],
        "unused": ["tails", "endings"],
    },
)
