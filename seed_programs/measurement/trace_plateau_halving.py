def plateaus(samples: list[int], band: int) -> list[tuple[int, int]]:
    """Compress `samples` into (length, level) segments, in order.

    A stretch whose maximum exceeds its minimum by at most `band` (never negative) is one
    segment, at the midpoint of those two, rounded down. Any other stretch is halved, the first
    half taking an odd sample, and each half is treated alike. No samples give [].
    """
    if not samples:
        return []
    low, high = min(samples), max(samples)
    if high - low <= band:
        return [(len(samples), (low + high) // 2)]
    cut = (len(samples) + 1) // 2
    return plateaus(samples[:cut], band) + plateaus(samples[cut:], band)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def work_through_a_stack(samples: list[int], band: int) -> list[tuple[int, int]]:
    todo = [len(samples)] if samples else []
    done: list[tuple[int, int]] = []
    while todo:
        n = todo.pop()
        part = sorted(samples[sum(size for size, _ in done) :][:n])
        if all(b - a <= band for a in part for b in part):
            done.append((n, (part[0] + part[-1]) >> 1))
        else:
            todo += [n // 2, n - n // 2]
    return done


def covers_every_sample(result: Any, samples: list[int], band: int) -> bool:
    return bool(sum(n for n, _ in result) == len(samples))


SPEC = Spec(
    title="Trace plateaus",
    description="A data logger saves space by storing nearly flat stretches as one level.",
    entry=plateaus,
    inputs=st.tuples(st.lists(st.integers(-3, 9), max_size=10), st.integers(0, 6)),
    examples=[
        (([1, 2, 2, 8, 9], 1), [(3, 1), (2, 8)]),
        (([-3, 0], 3), [(2, -2)]),
        (([4, 5, 5], 0), [(1, 4), (1, 5), (1, 5)]),
        (([], 2), []),
    ],
    oracle=work_through_a_stack,
    properties=[covers_every_sample],
    names={
        "plateaus": ["flatten_trace", "level_segments"],
        "samples": ["trace", "readings"],
        "band": ["deadband", "max_range"],
        "cut": ["middle", "split_at"],
        "low": ["lowest", "bottom"],
    },
)
