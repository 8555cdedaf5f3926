def bucket_of(saved: int, now: int) -> tuple[int, int]:
    """Return (width, index) of the bucket of a revision, as `thin_revisions` defines it."""
    age = now - saved
    if age < 6:
        width = 1
    elif age < 24:
        width = 4
    else:
        width = 12
    return width, saved // width


def thin_revisions(saves: list[int], pinned: list[int], now: int) -> list[int]:
    """Return the save hours of the revisions to keep, newest first.

    `saves` holds distinct hours from 0 to `now` in any order. Buckets are 1 hour wide for
    revisions less than 6 hours old, 4 for others less than 24 hours old, and 12 for the rest.
    Two revisions share a bucket if they have the same width and the same hour // width.
    Each bucket keeps its newest revision. A revision whose hour is in `pinned` is kept in
    any case, and belongs to no bucket.
    """
    kept = []
    buckets: dict[tuple[int, int], list[int]] = {}
    for saved in saves:
        if saved in pinned:
            kept.append(saved)
        else:
            buckets.setdefault(bucket_of(saved, now), []).append(saved)
    kept.extend(max(members) for members in buckets.values())
    return sorted(kept, reverse=True)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def hour_by_hour(saves: list[int], pinned: list[int], now: int) -> list[int]:
    widths = [1 + 3 * (not age < 6) + 8 * (not age < 24) for age in range(now, -1, -1)]
    kept = []
    for hour in range(now, -1, -1):
        first = hour - hour % widths[hour]
        span = range(first, first + widths[hour])
        members = [s for s in saves if s in span and widths[s] == len(span) and s not in pinned]
        if hour in saves and (hour in pinned or hour == max(members)):
            kept.append(hour)
    return kept


def pins_survive(kept: list[int], saves: list[int], pinned: list[int], now: int) -> bool:
    return set(saves) & set(pinned) <= set(kept) <= set(saves)


def history(now: int, ages: list[int], pins: int) -> tuple[list[int], list[int], int]:
    saves = [now - age for age in ages]
    return saves, [*saves[:pins], 1], now


SPEC = Spec(
    title="Revision thinning",
    description="An editor keeps every recent revision of a document, and fewer as they age.",
    entry=thin_revisions,
    inputs=st.builds(
        history,
        st.integers(40, 52),
        st.lists(
            st.integers(0, 40) | st.integers(4, 8) | st.integers(22, 26),
            min_size=2,
            max_size=10,
            unique=True,
        ),
        st.integers(0, 2),
    ),
    examples=[
        (([39, 38, 33, 34, 2, 11], [], 40), [39, 38, 34, 11]),
        (([2, 5, 11], [11], 40), [11, 5]),
        (([16, 17, 13], [], 40), [17, 16]),
    ],
    oracle=hour_by_hour,
    properties=[pins_survive],
    names={
        "thin_revisions": ["revisions_to_keep", "thin_history"],
        "bucket_of": ["time_bucket", "slot_for"],
        "saves": ["revisions", "save_hours"],
        "pinned": ["starred", "protected"],
        "kept": ["survivors", "retained"],
    },
    variants=[
        Variant(
            replace={"its newest revision": "its oldest revision", "max(members)": "min(members)"},
            examples=[
                (([39, 33, 34, 2, 11], [], 40), [39, 33, 2]),
                (([2, 5, 11], [11], 40), [11, 2]),
            ],
        ),
        Variant(
            replace={"less than 24 hours": "at most 24 hours", "age < 24": "age <= 24"},
            examples=[(([16, 17, 13], [], 40), [17, 13]), (([2, 5, 11], [11], 40), [11, 5])],
        ),
    ],
)
