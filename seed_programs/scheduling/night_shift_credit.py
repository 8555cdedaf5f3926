import math


def night_credit(clock_in: int, worked: int) -> int:
    """Return the minutes of leave earned by a shift of `worked` minutes (at most 1440).

    It starts at minute `clock_in` of the day (0 to 1439). Night runs from 23:00 to 05:00.
    A shift with at least 120 night minutes in total earns 10 minutes per started night hour
    of that total; others earn nothing.
    """
    clock_out = clock_in + worked
    dark = 0
    for midnight in (0, 1440, 2880):
        overlap = min(clock_out, midnight + 300) - max(clock_in, midnight - 60)
        dark += max(overlap, 0)
    if dark < 120:
        return 0
    return 10 * math.ceil(dark / 60)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def count_minutes(clock_in: int, worked: int) -> int:
    dark = sum(not 5 <= (clock_in + m) // 60 % 24 < 23 for m in range(worked))
    return 0 if dark < 120 else sum(10 for _ in range(0, dark, 60))


def at_most_six_hours_count(result: int, clock_in: int, worked: int) -> bool:
    return 0 <= result <= 60


near_hour = st.builds(
    lambda h, m: 60 * h + m, st.integers(0, 23), st.sampled_from([0, 0, 1, 30, 59])
)

SPEC = Spec(
    title="Night work credit",
    description="Staff earn extra leave for the part of a shift that falls in the night.",
    entry=night_credit,
    inputs=st.tuples(near_hour, near_hour),
    examples=[((1320, 480), 60), ((1380, 120), 20), ((181, 300), 0), ((0, 121), 30)],
    oracle=count_minutes,
    properties=[at_most_six_hours_count],
    names={
        "night_credit": ["night_leave", "earned_leave"],
        "clock_in": ["shift_start", "begins"],
        "clock_out": ["shift_end", "ends"],
        "worked": ["duration", "shift_length"],
        "dark": ["night_minutes", "at_night"],
        "overlap": ["shared", "inside"],
    },
    variants=[
        Variant(
            replace={"at least 120": "more than 120", "dark < 120": "dark <= 120"},
            examples=[((1380, 120), 0), ((0, 121), 30), ((1320, 480), 60)],
        ),
        Variant(
            replace={"at least 120": "at least 180", "dark < 120": "dark < 180"},
            examples=[((0, 179), 0), ((0, 180), 30), ((1320, 480), 60)],
        ),
    ],
)
