def count_fills(ticks: int, lengths: list[int]) -> int:
    """Return how many sequences of the distinct note `lengths` last exactly `ticks` ticks.

    Order matters, and a length may be used any number of times. No time at all can be
    filled in one way.
    """
    ways = [1] + [0] * ticks
    for filled in range(1, ticks + 1):
        ways[filled] = sum(ways[filled - length] for length in lengths if length <= filled)
    return ways[ticks]


def count_patterns(ticks: int, lengths: list[int], accents: list[int]) -> int:
    """Return how many drum patterns fill a phrase of `ticks` ticks, which may be up to 200.

    A pattern is a sequence of notes with the given positive `lengths`. A note must start on
    each tick in `accents`, which lie from 0 to `ticks` - 1. Both lists may be in any order,
    and a value that is listed twice counts once.
    """
    distinct = sorted(set(lengths))
    patterns = 1
    start = 0
    for end in sorted({*accents, ticks}):
        patterns *= count_fills(end - start, distinct)
        start = end
    return patterns


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Spec


def try_each_first_note(ticks: int, lengths: list[int]) -> int:
    if ticks == 0:
        return 1
    return sum(count_fills(ticks - length, lengths) for length in lengths if length <= ticks)


def list_the_patterns(ticks: int, lengths: list[int], accents: list[int]) -> int:
    found, partial = 0, [[0]]
    while partial:
        starts = partial.pop()
        if starts[-1] < ticks:
            partial += [[*starts, starts[-1] + length] for length in set(lengths)]
        else:
            found += starts[-1] == ticks and set(accents) <= set(starts)
    return found


SPEC = Spec(
    title="Drum patterns",
    description="A drum machine counts the rhythms that fit a phrase and hit its accents.",
    entry=count_patterns,
    inputs=st.builds(
        lambda ticks, lengths, accents: (ticks, lengths, [tick % ticks for tick in accents]),
        st.integers(1, 12),
        st.lists(st.integers(1, 4), min_size=2, max_size=4),
        st.lists(st.integers(0, 11), max_size=2),
    ),
    examples=[((4, [1, 2], []), 5), ((4, [2, 1, 2], [2, 0]), 4), ((6, [2, 4], [3]), 0)],
    oracle=list_the_patterns,
    large=[
        ("64, [1, 2], []", 17_167_680_177_565),
        ("100, [1, 2], [50]", 20_365_011_074**2),
        ("199, [2, 4, 6], []", 0),
    ],
    naive={count_fills: try_each_first_note},
    curated=Curated(task_id="optimize_and_fix", difficulty="hard"),
)
