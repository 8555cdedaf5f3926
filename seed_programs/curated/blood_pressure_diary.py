def band(systolic: int, diastolic: int) -> str:
    """Return the first band that fits a reading.

    "severe": `systolic` is at least 180 or `diastolic` is at least 120.
    "high": `systolic` is at least 135 or `diastolic` is at least 85.
    "low": `systolic` is under 90 or `diastolic` is under 60.
    "normal": anything else.
    """
    if systolic >= 180 or diastolic >= 120:
        return "severe"
    if systolic >= 135 or diastolic >= 85:
        return "high"
    if systolic < 90 or diastolic < 60:
        return "low"
    return "normal"


def day_reading(readings: list[tuple[int, int]]) -> tuple[int, int]:
    """Return the mean systolic and mean diastolic pressure, each rounded down.

    The first of several readings is left out, since the patient is still settling.
    """
    settled = readings[1:] or readings
    systolic = sum(upper for upper, _ in settled) // len(settled)
    diastolic = sum(lower for _, lower in settled) // len(settled)
    return systolic, diastolic


def diary_bands(days: list[list[tuple[int, int]]]) -> list[str]:
    """Return the `band` of each day's `day_reading`, or "missed" for a day without readings.

    A reading is a (systolic, diastolic) pair.
    """
    return [band(*day_reading(day)) if day else "missed" for day in days]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def compare_the_totals(days: list[list[tuple[int, int]]]) -> list[str]:
    bands = []
    for day in days:
        kept = day[len(day) > 1 :]
        n, upper, lower = len(kept), sum(r[0] for r in kept), sum(r[1] for r in kept)
        fits = {
            "missed": n == 0,
            "severe": max(upper - 180 * n, lower - 120 * n) >= 0,
            "high": max(upper - 135 * n, lower - 85 * n) >= 0,
            "low": min(upper - 90 * n, lower - 60 * n) < 0,
            "normal": True,
        }
        bands.append(next(name for name in fits if fits[name]))
    return bands


reading = st.tuples(
    st.integers(85, 140) | st.sampled_from([89, 90, 134, 135, 179, 180]),
    st.integers(55, 84) | st.sampled_from([59, 60, 84, 85]),
) | st.tuples(st.integers(170, 185), st.integers(117, 122))

SPEC = Spec(
    title="Blood pressure diary",
    description="A home monitor sums up each day's readings in one word.",
    entry=diary_bands,
    inputs=st.tuples(st.lists(st.lists(reading, max_size=3), min_size=1, max_size=4)),
    examples=[
        (([[(150, 95), (120, 80), (124, 76)], []],), ["normal", "missed"]),
        (([[(140, 70)], [(185, 100)]],), ["high", "severe"]),
        (([[(88, 55)], [(110, 70), (104, 58)]],), ["low", "low"]),
    ],
    oracle=compare_the_totals,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="medium",
        flaws=[Flaw("logic_error", "systolic < 90 or diastolic", "systolic < 90 and diastolic")],
    ),
)
