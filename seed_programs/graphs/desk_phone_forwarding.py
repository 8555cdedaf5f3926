def ringing_desk(forwards: dict[int, int], staffed: list[int], dialled: int) -> int:
    """Return the extension at which a call to `dialled` ends.

    A `staffed` extension takes the call. Any other passes it along `forwards`, or keeps
    it if it has no entry there. Raise ValueError if the call would be passed a fourth time.
    """
    extension = dialled
    passes = 0
    while extension not in staffed and extension in forwards:
        if passes == 3:
            raise ValueError("too many forwards")
        extension = forwards[extension]
        passes += 1
    return extension


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def jump_three_times(forwards: dict[int, int], staffed: list[int], dialled: int) -> int:
    active = {a: b for a, b in forwards.items() if a not in staffed}
    for _ in range(3):
        dialled = active.get(dialled, dialled)
    if dialled in active:
        raise ValueError
    return dialled


def call_rests(result: int, forwards: Any, staffed: Any, dialled: int) -> bool:
    return result in staffed or result not in forwards


SPEC = Spec(
    title="Call forwarding",
    description="An office switchboard follows the forwards of unattended desks.",
    entry=ringing_desk,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {n: st.sampled_from([n + 1, n + 1, n + 2, n + 1, 11]) for n in range(11, 16)}
        ),
        st.lists(st.integers(11, 17), max_size=2, unique=True),
        st.integers(11, 15),
    ),
    examples=[
        (({11: 12, 12: 13}, [12], 11), 12),
        (({11: 12, 12: 13, 13: 14}, [], 11), 14),
        (({11: 12, 12: 11}, [], 11), ValueError),
    ],
    oracle=jump_three_times,
    properties=[call_rests],
    names={
        "ringing_desk": ["route_call", "final_extension"],
        "forwards": ["diversions", "redirects"],
        "staffed": ["attended", "present"],
        "dialled": ["called", "first_number"],
        "passes": ["hops", "transfers"],
    },
)
