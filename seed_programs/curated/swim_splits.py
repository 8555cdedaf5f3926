def length_times(touches: list[int]) -> list[int]:
    """Return the seconds that each length of a swim took, in order.

    `touches` holds the clock's rising readings at the end of each length. The clock
    starts at 0. With no touches there are no lengths.
    """
    clock = [0, *touches]
    times = []
    for index in range(1, len(clock)):
        times.append(clock[index] - clock[index - 1])
    return times


# ---- spec ----
from itertools import accumulate

from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def add_up_to_the_clock(times: list[int], touches: list[int]) -> bool:
    return list(accumulate(times)) == touches


SPEC = Spec(
    title="Swimming splits",
    description="A pool's touch pads record the clock, and the coach wants the time per length.",
    entry=length_times,
    inputs=st.tuples(st.lists(st.integers(20, 60), max_size=8).map(lambda t: list(accumulate(t)))),
    examples=[(([],), []), (([31],), [31]), (([30, 64, 99, 131],), [30, 34, 35, 32])],
    properties=[add_up_to_the_clock],
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="easy",
        flaws=[Flaw("off_by_one", "range(1, len(clock))", "range(1, len(touches))")],
    ),
)
