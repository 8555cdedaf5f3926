from itertools import pairwise


def pan_arc(bearings: list[int]) -> tuple[int, int]:
    """Return (start, degrees) of the shortest clockwise sweep that covers all `bearings`.

    Bearings are whole degrees clockwise, taken modulo 360. The start lies in 0..359, and the
    smallest start wins a tie. The list is not changed. Raise ValueError if it is empty.
    """
    if not bearings:
        raise ValueError("nothing to look at")
    ordered = sorted(bearing % 360 for bearing in bearings)
    best = (ordered[0], ordered[-1] - ordered[0])
    for before, after in pairwise(ordered):
        sweep = 360 - (after - before)
        if sweep < best[1]:
            best = (after, sweep)
    return best


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def try_every_start(bearings: list[int]) -> tuple[int, int]:
    if len(bearings) == 0:
        raise ValueError
    degrees, first = min((max((b - a) % 360 for b in bearings), a % 360) for a in bearings)
    return first, degrees


def covers_all(arc: tuple[int, int], bearings: list[int]) -> bool:
    return all((b - arc[0]) % 360 <= arc[1] for b in bearings)


SPEC = Spec(
    title="Camera pan arc",
    description="A mast camera pans over as small an arc as will show all its targets.",
    entry=pan_arc,
    inputs=st.tuples(
        st.lists(st.sampled_from(range(-90, 451, 90)), max_size=5)
        | st.lists(st.integers(-40, 420), min_size=2, max_size=7)
    ),
    examples=[
        (([350, 20, 5],), (350, 30)),
        (([270, 90],), (90, 180)),
        (([-10],), (350, 0)),
        (([],), ValueError),
    ],
    oracle=try_every_start,
    properties=[covers_all],
    keeps_arguments=True,
    names={
        "pan_arc": ["covering_arc", "shortest_pan"],
        "bearings": ["targets", "azimuths"],
        "ordered": ["around", "angles"],
        "best": ["narrowest", "chosen"],
        "sweep": ["span", "turn"],
    },
)
