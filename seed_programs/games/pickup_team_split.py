from itertools import combinations


def separates(team: tuple[int, ...], rivals: list[tuple[int, int]]) -> bool:
    """Return whether `team` holds exactly one player of every pair in `rivals`."""
    return all((first in team) != (second in team) for first, second in rivals)


def pick_team(ratings: list[int], rivals: list[tuple[int, int]]) -> list[int]:
    """Return the ascending player indices of one side of the fairest split into two teams.

    The returned side has half of the players, rounded down. Each pair of indices in `rivals`
    must be on opposite sides. The fairest split has the smallest absolute difference between
    the sides' sums of `ratings`; any of several equally fair answers will do.
    Raise ValueError if no split separates all the rivals.
    """
    total = sum(ratings)
    options = []
    for team in combinations(range(len(ratings)), len(ratings) // 2):
        if separates(team, rivals):
            strength = sum(ratings[player] for player in team)
            options.append((abs(total - 2 * strength), team))
    if not options:
        raise ValueError("the rivals cannot all be separated")
    return list(min(options)[1])


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def is_a_fairest_side(result: Any, ratings: list[int], rivals: list[tuple[int, int]]) -> bool:
    n = len(ratings)
    sides = []
    for mask in range(1 << n):
        if mask.bit_count() == n // 2 and all((mask >> a ^ mask >> b) & 1 for a, b in rivals):
            gap = abs(sum(r if mask >> i & 1 else -r for i, r in enumerate(ratings)))
            sides.append((gap, [i for i in range(n) if mask >> i & 1]))
    return any(side == result and gap == min(sides)[0] for gap, side in sides)


def has_half_the_players(result: list[int], ratings: list[int], rivals: Any) -> bool:
    return len(set(result)) == len(ratings) // 2


def squads(n: int) -> Any:
    pairs = st.sampled_from([(a, b) for a in range(n) for b in range(n) if a != b])
    return st.tuples(
        st.lists(st.integers(1, 20), min_size=n, max_size=n), st.lists(pairs, max_size=4)
    )


SPEC = Spec(
    title="Pick-up team split",
    description="A kickabout organiser balances two teams while keeping rivals apart.",
    entry=pick_team,
    inputs=st.integers(3, 8).flatmap(squads),
    examples=[
        (([3, 9, 5], []), [1]),
        (([3, 9, 4], [(0, 2)]), [2]),
        (([10, 9, 4, 7, 8], []), [0, 1]),
        (([1, 2, 3, 4], [(0, 1), (1, 2), (0, 2)]), ValueError),
    ],
    accepts=is_a_fairest_side,
    properties=[has_half_the_players],
    names={
        "pick_team": ["fairest_side", "balance_teams"],
        "ratings": ["skills", "levels"],
        "rivals": ["feuds", "kept_apart"],
        "options": ["candidates", "splits"],
        "strength": ["team_sum", "power"],
    },
)
