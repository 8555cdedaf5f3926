Jobs = dict[str, tuple[int, list[str]]]


def fit_in_day(ready: int, hours: int) -> int:
    """Return the first hour from `ready` on at which a job of `hours` can start.

    Time is counted in working hours, 8 to a day, and a job may not be split across days.
    """
    left_today = 8 - ready % 8
    return ready if hours <= left_today else ready + left_today


def finish_of(job: str, jobs: Jobs, known: dict[str, int]) -> int:
    """Return the earliest hour at which `job` is done, using and filling the memo `known`.

    A job is ready when all those that it needs are done, or at hour 0 if it needs none.
    """
    if job in known:
        return known[job]
    hours, needs = jobs[job]
    ready = 0
    for need in needs:
        ready = max(ready, finish_of(need, jobs, known))
    known[job] = fit_in_day(ready, hours) + hours
    return known[job]


def latest_of(candidates: list[str], jobs: Jobs, known: dict[str, int]) -> str:
    """Return the one of `candidates` that is done last; on a tie, the first alphabetically."""
    return min(candidates, key=lambda job: (-finish_of(job, jobs, known), job))


def build_outlook(jobs: Jobs, goal: str) -> tuple[int, int, int]:
    """Return the day and hour at which `goal` is done, and the hours lost on the way.

    `jobs` maps each job to its hours (1 to 8) and the jobs that it needs, which all exist
    and form no cycle. Any number of jobs can run at once, and each starts as early as
    `fit_in_day` allows. Days count from 1, and the hour from 1 to 8 is the last one worked.

    The driving chain runs from `goal` to the needed job picked by `latest_of`, and so on
    back to a job that needs none. The hours lost are those from hour 0 to the end of `goal`
    in which no job of that chain runs. Raise KeyError if `goal` is not in `jobs`.

    There may be 100 jobs whose needs overlap heavily, so no job may be worked out afresh
    for every path that leads to it.
    """
    known: dict[str, int] = {}
    done = finish_of(goal, jobs, known)
    worked, needs = jobs[goal]
    while needs:
        hours, needs = jobs[latest_of(needs, jobs, known)]
        worked += hours
    day, hour = divmod(done - 1, 8)
    return day + 1, hour + 1, done - worked


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def recompute_needs(job: str, jobs: Jobs, known: dict[str, int]) -> int:
    hours, needs = jobs[job]
    ready = 0
    for need in needs:
        ready = max(ready, finish_of(need, jobs, known))
    known[job] = fit_in_day(ready, hours) + hours
    return known[job]


def run_the_clock(jobs: Jobs, goal: str) -> tuple[int, int, int]:
    if goal not in jobs:
        raise KeyError
    ends: dict[str, int] = {}
    facts: dict[str, tuple[int, int, int]] = {}
    for t in range(8 * len(jobs)):
        for name, (n, before) in jobs.items():
            if (
                name in ends
                or t // 8 != (t + n - 1) // 8
                or any(ends.get(b, 999) > t for b in before)
            ):
                continue
            driver = max(sorted(before), key=ends.__getitem__, default="")
            lost = facts[driver][2] + t - ends[driver] if driver else 0
            ends[name] = t + n
            facts[name] = (t // 8 + 1, t % 8 + n, lost)
    return facts[goal]


def goal_fits_its_day(result: tuple[int, int, int], jobs: Jobs, goal: str) -> bool:
    return jobs[goal][0] <= result[1] <= 8 and result[2] >= 0


def after(earlier: str, least: int) -> Any:
    return st.tuples(
        st.integers(1, 8),
        st.lists(st.sampled_from(earlier), min_size=least, max_size=3, unique=True),
    )


SPEC = Spec(
    title="Stage build outlook",
    description="A theatre crew forecasts when a piece of the set is ready; no job runs overnight.",
    entry=build_outlook,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {
                "a": st.tuples(st.integers(1, 8), st.builds(list)),
                "b": after("a", 0),
                "c": after("ab", 0),
                "d": after("abc", 1),
                "e": after("bcd", 2),
            }
        ),
        st.sampled_from("eeeeddcx"),
    ),
    examples=[
        (({"a": (5, []), "b": (3, ["a"])}, "b"), (1, 8, 0)),
        (({"a": (5, []), "b": (4, ["a"]), "c": (2, ["a", "b"])}, "c"), (2, 6, 3)),
        (({"a": (5, [])}, "x"), KeyError),
    ],
    oracle=run_the_clock,
    properties=[goal_fits_its_day],
    # Two jobs of 3 hours fill a day and lose 2 hours before the next.
    large=[
        (
            "{str(i): (3, [str(j) for j in range(max(i - 3, 0), i)]) for i in range(80)}, '79'",
            (40, 6, 78),
        ),
        (
            "{str(i): (4, [str(j) for j in range(max(i - 2, 0), i)]) for i in range(90)}, '89'",
            (45, 8, 0),
        ),
    ],
    naive={finish_of: recompute_needs},
    names={
        "build_outlook": ["forecast_goal", "goal_outlook"],
        "finish_of": ["earliest_finish", "end_hour"],
        "fit_in_day": ["first_start", "avoid_overnight"],
        "known": ["memo", "finishes"],
        "worked": ["busy", "chain_hours"],
        "goal": ["target", "milestone"],
    },
)
