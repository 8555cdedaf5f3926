def best_revenue(spots: list[tuple[int, int]], seconds: int) -> int:
    """Return the best takings from an advertising break of `seconds`.

    Each (length, price) spot airs at most once, and the chosen ones must fit into the
    break. Every second left unfilled costs 2, so the takings can be negative.
    """
    if not spots:
        return -2 * seconds
    length, price = spots[0]
    others = spots[1:]
    skipped = best_revenue(others, seconds)
    if length > seconds:
        return skipped
    return max(skipped, price + best_revenue(others, seconds - length))


# ---- spec ----
import itertools

from hypothesis import strategies as st

from buglab.spec import Spec


def every_selection(spots: list[tuple[int, int]], seconds: int) -> int:
    return max(
        sum(price + 2 * length for length, price in chosen) - 2 * seconds
        for size in range(len(spots) + 1)
        for chosen in itertools.combinations(spots, size)
        if sum(length for length, _ in chosen) <= seconds
    )


def between_silence_and_all(result: int, spots: list[tuple[int, int]], seconds: int) -> bool:
    return -2 * seconds <= result <= sum(price for _, price in spots)


SPEC = Spec(
    title="Advertising break",
    description="A radio station chooses the spots for a break and pays for dead air.",
    entry=best_revenue,
    inputs=st.tuples(
        st.lists(st.tuples(st.sampled_from([5, 10, 15, 20, 30]), st.integers(1, 60)), max_size=6),
        st.sampled_from([30, 20, 29, 45, 60, 0]),
    ),
    examples=[
        (([(20, 50), (30, 40)], 30), 40),
        (([(30, 9)], 20), -40),
        (([(10, 5), (15, 8)], 30), 3),
    ],
    oracle=every_selection,
    properties=[between_silence_and_all],
    textbook=True,
    names={
        "best_revenue": ["break_takings", "fill_break"],
        "spots": ["adverts", "bids"],
        "others": ["rest", "later"],
        "skipped": ["without", "left_out"],
        "price": ["fee", "payment"],
    },
)
