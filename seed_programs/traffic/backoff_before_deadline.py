def retry_times(first_wait: int, max_wait: int, deadline: int) -> list[int]:
    """Return the times, in order, at which a call that failed at time 0 is retried.

    Retries take no time. The first wait is `first_wait` (1 to `max_wait`), and each later
    one is twice the one before, but at most `max_wait`. Retries happen at or before `deadline`.
    """
    times = []
    wait = first_wait
    clock = wait
    while clock <= deadline:
        times.append(clock)
        wait = min(wait * 2, max_wait)
        clock += wait
    return times


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def closed_form(first_wait: int, max_wait: int, deadline: int) -> list[int]:
    waits = [min(max_wait, first_wait * 2**n) for n in range(deadline)]
    return [clock for n in range(len(waits)) if (clock := sum(waits[: n + 1])) <= deadline]


def gaps_are_bounded(times: list[int], first_wait: int, max_wait: int, deadline: int) -> bool:
    return all(first_wait <= b - a <= max_wait for a, b in zip([0, *times], times, strict=False))


SPEC = Spec(
    title="Backoff before a deadline",
    description="A client retries with growing waits until its deadline has passed.",
    entry=retry_times,
    inputs=st.tuples(st.integers(1, 4), st.integers(4, 14), st.integers(0, 40)),
    examples=[((1, 4, 11), [1, 3, 7, 11]), ((3, 10, 20), [3, 9, 19]), ((4, 8, 3), [])],
    oracle=closed_form,
    properties=[gaps_are_bounded],
    names={
        "retry_times": ["retry_schedule", "plan_retries"],
        "first_wait": ["base_delay", "initial_wait"],
        "max_wait": ["wait_cap", "longest_wait"],
        "times": ["schedule", "moments"],
        "clock": ["now", "elapsed"],
    },
    variants=[
        Variant(
            replace={
                "at or before `deadline`": "only before `deadline`",
                "<= deadline": "< deadline",
            },
            examples=[((1, 4, 11), [1, 3, 7]), ((3, 10, 20), [3, 9, 19])],
        ),
        Variant(
            replace={"is twice": "is triple", "wait * 2": "wait * 3"},
            examples=[((1, 9, 22), [1, 4, 13, 22]), ((3, 10, 20), [3, 12])],
        ),
    ],
)
