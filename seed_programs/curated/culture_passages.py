def passage_number(flask: int, sources: list[int]) -> int:
    """Return how many transfers lie between `flask` and the frozen stock that it came from."""
    transfers = 0
    while sources[flask] != -1:
        flask = sources[flask]
        transfers += 1
    return transfers


def transfers_left(sources: list[int], flasks: list[int], limit: int) -> list[int]:
    """Return how many more transfers each of `flasks` may have, in the order given.

    Flasks are numbered from 0. `sources` gives for each the earlier flask from which it
    was seeded, or -1 if it is frozen stock. A line of cells may have `limit` transfers in
    all, and one already past that has 0 left. A line may be up to 20,000 flasks long.
    """
    return [max(0, limit - passage_number(flask, sources)) for flask in flasks]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Spec


def ask_the_source(flask: int, sources: list[int]) -> int:
    if sources[flask] == -1:
        return 0
    return 1 + passage_number(sources[flask], sources)


def hand_down_the_allowance(sources: list[int], flasks: list[int], limit: int) -> list[int]:
    left: list[int] = []
    for source in sources:
        left.append(limit if source < 0 else max(left[source], 1) - 1)
    return [left[flask] for flask in flasks]


SPEC = Spec(
    title="Cell culture passages",
    description="A laboratory tracks how many more times each cell culture may be transferred.",
    entry=transfers_left,
    inputs=st.builds(
        lambda steps, picks, limit: (
            [max(-1, flask - step) for flask, step in enumerate(steps)],
            [pick % len(steps) for pick in picks],
            limit,
        ),
        st.lists(st.integers(1, 3), min_size=2, max_size=10),
        st.lists(st.integers(0, 9), min_size=1, max_size=4),
        st.integers(1, 8),
    ),
    examples=[(([-1, 0, 1], [2, 0], 5), [3, 5]), (([-1, 0, 1, 2, -1, 4], [3, 5], 2), [0, 1])],
    oracle=hand_down_the_allowance,
    large=[
        ("list(range(-1, 19_999)), [19_999, 10], 25_000", [5001, 24_990]),
        ("[-1, *range(-1, 19_998)], [19_999, 15_000], 12_000", [2001, 4500]),
    ],
    naive={passage_number: ask_the_source},
    curated=Curated(task_id="optimize_and_fix", difficulty="hard"),
)
