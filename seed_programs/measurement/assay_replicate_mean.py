import statistics


def replicate_mean(replicates: list[int], spread: int) -> float | None:
    """Return the mean of the replicates that lie within `spread` of the median, inclusive.

    For an even count the median is the lower middle value. Return None unless more than half
    of the replicates are kept, and so also for no replicates. The list is not changed.
    """
    if not replicates:
        return None
    centre = sorted(replicates)[(len(replicates) - 1) // 2]
    kept = [value for value in replicates if abs(value - centre) <= spread]
    if 2 * len(kept) <= len(replicates):
        return None
    return statistics.fmean(kept)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def peel_the_ends(replicates: list[int], spread: int) -> float | None:
    pool = list(replicates)
    while len(pool) > 2:
        pool.remove(max(pool))
        pool.remove(min(pool))
    good = [x for x in replicates if x in range(min(pool) - spread, min(pool) + spread + 1)]
    return sum(good) / len(good) if len(good) > len(replicates) - len(good) else None


def lies_among_them(mean: float | None, replicates: list[int], spread: int) -> bool:
    return mean is None or min(replicates) <= mean <= max(replicates)


SPEC = Spec(
    title="Assay replicate mean",
    description="A laboratory measures a sample several times and discards stray results.",
    entry=replicate_mean,
    inputs=st.tuples(st.lists(st.integers(10, 24), max_size=8), st.integers(0, 8)),
    examples=[
        (([12, 30, 10], 2), 11.0),
        (([10, 11, 20, 21], 3), None),
        (([14, 10, 11, 12], 1), 11.0),
        (([], 1), None),
    ],
    oracle=peel_the_ends,
    properties=[lies_among_them],
    keeps_arguments=True,
    names={
        "replicate_mean": ["reported_value", "robust_average"],
        "replicates": ["results", "repeats"],
        "spread": ["margin", "max_deviation"],
        "centre": ["median", "middle"],
        "kept": ["agreeing", "close"],
    },
)
