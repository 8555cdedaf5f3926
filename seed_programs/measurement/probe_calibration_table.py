from itertools import pairwise


def calibrate(points: list[tuple[int, int]], raw: int) -> float | None:
    """Interpolate `raw` linearly between the sorted (raw, true) `points`.

    Return None outside the table. Its first and last points are inside.
    """
    for (raw_low, true_low), (raw_high, true_high) in pairwise(points):
        if raw_low <= raw <= raw_high:
            share = (raw - raw_low) / (raw_high - raw_low)
            return true_low + share * (true_high - true_low)
    return None


def convert_log(table: dict[int, int], lines: list[str]) -> tuple[list[float], int]:
    """Return (calibrated values in order, number of rejected lines) for a probe's log.

    `table` maps two or more raw readings, in any order, to true values. Empty lines are
    skipped. A line is rejected if int() cannot read it or its reading lies outside the table.
    """
    points = sorted(table.items())
    values = []
    rejected = 0
    for line in filter(None, lines):
        try:
            value = calibrate(points, int(line))
        except ValueError:
            value = None
        if value is None:
            rejected += 1
        else:
            values.append(value)
    return values, rejected


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def weigh_the_neighbours(table: dict[int, int], lines: list[str]) -> tuple[list[float], int]:
    out = []
    for x in [int(text) for text in lines if text.lstrip("-").isdigit()]:
        if x in table:
            out.append(float(table[x]))
        elif min(table) < x < max(table):
            a, b = max(k for k in table if k < x), min(k for k in table if k > x)
            out.append((table[a] * (b - x) + table[b] * (x - a)) / (b - a))
    return out, len(lines) - lines.count("") - len(out)


def accounts_for_each_line(result: Any, table: Any, lines: list[str]) -> bool:
    return bool(len(result[0]) + result[1] + lines.count("") == len(lines))


SPEC = Spec(
    title="Probe calibration table",
    description="Raw probe readings are turned into true values with a calibration certificate.",
    entry=convert_log,
    inputs=st.tuples(
        st.dictionaries(st.integers(-2, 12), st.integers(0, 40), min_size=2, max_size=5),
        st.lists(
            st.sampled_from([*map(str, range(-2, 13)), "", "ERR", "2.5"]), min_size=1, max_size=7
        ),
    ),
    examples=[
        (({10: 30, 0: 10}, ["5", "", "10"]), ([20.0, 30.0], 0)),
        (({0: 0, 2: 1, 6: 9}, ["1", "ERR", "7", "3"]), ([0.5, 3.0], 2)),
        (({1: 0, 2: 5}, ["1", "0"]), ([0.0], 1)),
    ],
    oracle=weigh_the_neighbours,
    properties=[accounts_for_each_line],
    names={
        "convert_log": ["calibrated_log", "read_probe"],
        "calibrate": ["interpolate", "true_value"],
        "points": ["knots", "curve"],
        "share": ["fraction", "weight"],
        "rejected": ["bad_lines", "failures"],
    },
)
