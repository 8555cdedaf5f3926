import math


def after_rest(fatigue: float, hours: int) -> float:
    """Return what is left of `fatigue` after a rest of `hours`.

    The first 2 hours of a rest bring no recovery. After them, fatigue decays continuously
    and halves every 6 hours.
    """
    recovery = max(hours - 2, 0)
    return fatigue * math.pow(0.5, recovery / 6)


def duty_load(hours: int, landings: int) -> float:
    """Return a duty's fatigue: 1 per hour up to 8, 1.5 per later hour, 0.25 per landing."""
    overtime = max(hours - 8, 0)
    return hours + 0.5 * overtime + 0.25 * landings


def peak_fatigue(duties: list[tuple[int, int, int]]) -> float:
    """Return the highest fatigue at the end of any of `duties`, or 0.0 if there are none.

    Each is (hours of rest before it, hours of duty, landings), in order. Fatigue starts at
    zero, falls in each rest as `after_rest` says, and then rises by the `duty_load`.
    """
    fatigue = 0.0
    worst = 0.0
    for rested, hours, landings in duties:
        fatigue = after_rest(fatigue, rested) + duty_load(hours, landings)
        worst = max(worst, fatigue)
    return worst


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def superpose(duties: list[tuple[int, int, int]]) -> float:
    def share(i: int, j: int) -> float:
        added = sum(1.0 if h < 8 else 1.5 for h in range(duties[i][1])) + duties[i][2] / 4
        slept = sum(len(range(2, d[0])) for d in duties[i + 1 : j + 1])
        return added * math.exp(-slept * math.log(2) / 6)

    return max((sum(share(i, j) for i in range(j + 1)) for j in range(len(duties))), default=0.0)


def at_least_the_longest_duty(result: float, duties: list[tuple[int, int, int]]) -> bool:
    return all(result >= d[1] for d in duties)


SPEC = Spec(
    title="Crew fatigue index",
    description="An airline scores a pilot's roster by the worst fatigue that it builds up.",
    entry=peak_fatigue,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(0, 20), st.integers(1, 13), st.integers(0, 5)), max_size=6)
    ),
    examples=[
        (([(0, 10, 2)],), 11.5),
        (([(0, 8, 0), (8, 6, 4)],), 11.0),
        (([(5, 4, 0), (2, 4, 0), (14, 1, 0)],), 8.0),
        (([],), 0.0),
    ],
    oracle=superpose,
    properties=[at_least_the_longest_duty],
    names={
        "peak_fatigue": ["roster_fatigue", "worst_fatigue"],
        "after_rest": ["recovered", "decay_in_rest"],
        "duty_load": ["duty_strain", "added_fatigue"],
        "worst": ["highest", "summit"],
        "overtime": ["late_hours", "extended"],
        "recovery": ["sleep", "useful_hours"],
    },
)
