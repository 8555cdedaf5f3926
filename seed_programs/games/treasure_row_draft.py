def draft_margin(cards: list[int], toll: int) -> int:
    """Return the first player's total minus the second's when both play to maximise their lead.

    Players take turns at the front of the row `cards` until it is empty. A turn takes one card,
    or takes two and pays `toll` out of the player's total. Two cannot be taken straight after
    the opponent took two. Cards add their values, which may be negative. An empty row gives 0.
    It must handle rows of 120 cards quickly.
    """
    solved: dict[tuple[int, bool], int] = {}

    def lead(front: int, may_double: bool) -> int:
        """Return the best lead for the player to move, with cards from index `front` left."""
        if front == len(cards):
            return 0
        if (front, may_double) not in solved:
            best = cards[front] - lead(front + 1, True)
            if may_double and front + 1 < len(cards):
                haul = cards[front] + cards[front + 1] - toll
                best = max(best, haul - lead(front + 2, False))
            solved[front, may_double] = best
        return solved[front, may_double]

    return lead(0, True)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def search_every_game(cards: list[int], toll: int) -> int:
    def lead(front: int, may_double: bool) -> int:
        """Return the best lead for the player to move, with cards from index `front` left."""
        if front == len(cards):
            return 0
        best = cards[front] - lead(front + 1, True)
        if may_double and front + 1 < len(cards):
            haul = cards[front] + cards[front + 1] - toll
            best = max(best, haul - lead(front + 2, False))
        return best

    return lead(0, True)


def play_both_sides(cards: list[int], toll: int, sign: int = 1, last: int = 1) -> int:
    ends = [
        sign * (sum(cards[:n]) - toll * (n - 1)) + play_both_sides(cards[n:], toll, -sign, n)
        for n in (1, 2)
        if n <= len(cards) and n + last < 4
    ]
    return max(ends, default=0) if sign > 0 else min(ends, default=0)


def within_the_stakes(margin: int, cards: list[int], toll: int) -> bool:
    return abs(margin) <= sum(map(abs, cards))


SPEC = Spec(
    title="Treasure row draft",
    description="Two players draft treasure cards from a row, and greed has a price.",
    entry=draft_margin,
    inputs=st.tuples(st.lists(st.integers(-4, 9), max_size=10), st.integers(0, 5)),
    examples=[(([3, 5], 1), 7), (([1, 1, 9], 0), -7), (([4, -2], 3), 6), (([], 2), 0)],
    oracle=play_both_sides,
    properties=[within_the_stakes],
    large=[("[5] * 101, 1_000", 5), ("list(range(120)), 10_000", -60)],
    naive={draft_margin: search_every_game},
    names={
        "draft_margin": ["best_margin", "first_player_edge"],
        "cards": ["row", "treasures"],
        "toll": ["fee", "penalty"],
        "front": ["position", "taken"],
        "haul": ["pair_value", "gain"],
    },
)
