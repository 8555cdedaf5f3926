import itertools


def bucket_tips(counters: list[int | None], max_step: int) -> int:
    """Return the tips of a rain gauge over successive readings of its counter.

    The counter runs from 0 to 99, then wraps to 0. None is a lost reading and is skipped.
    Add up the advances between neighbouring remaining readings, but ignore any advance above
    `max_step`, which is a glitch.
    """
    received = [value for value in counters if value is not None]
    total = 0
    for previous, current in itertools.pairwise(received):
        advance = (current - previous) % 100
        if advance <= max_step:
            total += advance
    return total


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def turn_the_dial(counters: list[int | None], max_step: int) -> int:
    dial, clicks = None, []
    for shown in counters:
        if shown is None:
            continue
        clicks.append(0)
        while dial is not None and dial != shown:
            dial = 0 if dial == 99 else dial + 1
            clicks[-1] += 1
        dial = shown
    return sum(n for n in clicks if n <= max_step)


def is_bounded(tips: int, counters: list[int | None], max_step: int) -> bool:
    return 0 <= tips <= max_step * len(counters)


SPEC = Spec(
    title="Tipping-bucket rainfall",
    description="A rain gauge radios a two-digit counter of how often its bucket has tipped.",
    entry=bucket_tips,
    inputs=st.tuples(
        st.lists(
            st.sampled_from([*range(9), *range(94, 100), None, None]), min_size=3, max_size=10
        ),
        st.integers(2, 12),
    ),
    examples=[(([97, None, 2, 4], 5), 7), (([1, 50, 53], 10), 3), (([None], 4), 0)],
    oracle=turn_the_dial,
    properties=[is_bounded],
    names={
        "bucket_tips": ["count_tips", "rain_tips"],
        "counters": ["readings", "reports"],
        "max_step": ["limit", "max_advance"],
        "received": ["known", "present"],
        "advance": ["step", "delta"],
    },
)
