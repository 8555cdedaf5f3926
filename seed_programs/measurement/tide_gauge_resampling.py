import math
from fractions import Fraction


def bin_means(readings: list[tuple[int, int]], step: int) -> dict[int, Fraction]:
    """Return the exact mean level of each slot that has readings.

    A (time, level) reading belongs to the slot whose time, slot * `step`, is nearest; halfway
    goes to the later slot. A negative level is a sensor error and is dropped.
    """
    slots: dict[int, list[int]] = {}
    for time, level in readings:
        if level >= 0:
            slots.setdefault((2 * time + step) // (2 * step), []).append(level)
    return {slot: Fraction(sum(levels), len(levels)) for slot, levels in slots.items()}


def nearest_whole(value: Fraction) -> int:
    """Round `value` to the nearest integer, halves upwards."""
    return math.floor(value + Fraction(1, 2))


def bridge(before: Fraction, after: Fraction, missing: int, max_gap: int) -> list[int | None]:
    """Return the values of the `missing` empty slots between two exact means.

    They lie on the straight line between the means, each rounded with `nearest_whole`.
    If more than `max_gap` slots are missing, all of them are None instead.
    """
    if missing > max_gap:
        return [None] * missing
    slope = (after - before) / (missing + 1)
    return [nearest_whole(before + slope * offset) for offset in range(1, missing + 1)]


def resample(readings: list[tuple[int, int]], step: int, max_gap: int) -> list[int | None]:
    """Return one value per slot, from the first slot with a mean to the last.

    A slot with readings gives its rounded mean, and the gaps are bridged. `readings` may be in
    any order, and `step` is positive. Raise ValueError if there is no usable reading.
    """
    means = bin_means(readings, step)
    if not means:
        raise ValueError("no usable reading")
    previous, *later = sorted(means)
    series: list[int | None] = [nearest_whole(means[previous])]
    for slot in later:
        series.extend(bridge(means[previous], means[slot], slot - previous - 1, max_gap))
        series.append(nearest_whole(means[slot]))
        previous = slot
    return series


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def slot_by_slot(readings: list[tuple[int, int]], step: int, max_gap: int) -> list[int | None]:
    held = {
        k: [v for t, v in readings if v >= 0 and -step <= 2 * (t - k * step) < step]
        for k in range(50)
    }
    full = [k for k in held if held[k]]
    out: list[int | None] = []
    for k in range(min(full), max(full) + 1):
        a, b = max(j for j in full if j <= k), min(j for j in full if j >= k)
        wa, wb = (b - k, k - a) if a < b else (1, 0)
        top = wa * sum(held[a]) * len(held[b]) + wb * sum(held[b]) * len(held[a])
        bottom = (wa + wb) * len(held[a]) * len(held[b])
        out.append(None if b - a > max_gap + 1 else (2 * top + bottom) // (2 * bottom))
    return out


def never_overshoots(result: Any, readings: Any, step: int, max_gap: int) -> bool:
    return all(v is None or 0 <= v <= max(r[1] for r in readings) for v in result)


SPEC = Spec(
    title="Tide gauge resampling",
    description="A harbour turns irregular water levels into an evenly spaced series.",
    entry=resample,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(0, 40), st.integers(-4, 25)), min_size=1, max_size=8),
        st.integers(3, 8),
        st.integers(0, 3),
    ),
    examples=[
        (([(0, 10), (1, 11), (12, 20)], 4, 2), [11, 14, 17, 20]),
        (([(12, 5), (2, 7), (8, -1)], 4, 0), [7, None, 5]),
        (([(9, 0)], 5, 1), [0]),
        (([(3, -2)], 4, 1), ValueError),
    ],
    oracle=slot_by_slot,
    properties=[never_overshoots],
    names={
        "resample": ["regular_series", "to_even_slots"],
        "step": ["interval", "spacing"],
        "max_gap": ["longest_gap", "gap_limit"],
        "slope": ["rise", "gradient"],
        "bin_means": ["slot_averages", "average_slots"],
    },
)
