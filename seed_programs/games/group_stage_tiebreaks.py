import itertools

Match = tuple[str, int, int, str]


def league_points(team: str, matches: list[Match]) -> int:
    """Return the points of `team` in `matches`.

    A win earns 3, a draw with goals 1, and a goalless draw or a defeat nothing.
    """
    points = 0
    for home, home_goals, away_goals, away in matches:
        if team not in (home, away):
            continue
        margin = home_goals - away_goals if team == home else away_goals - home_goals
        if margin > 0:
            points += 3
        elif margin == 0 and home_goals > 0:
            points += 1
    return points


def goals_away(team: str, matches: list[Match]) -> int:
    """Return the goals that `team` scored as the away side."""
    return sum(scored for _, _, scored, away in matches if away == team)


def order_teams(teams: list[str], matches: list[Match]) -> list[str]:
    """Rank `teams` by their points in only the matches between them, most first.

    Each smaller set of teams that is level is ranked again in the same way. If all of `teams`
    are level, most away goals in all `matches` decides, and then alphabetical order.
    """
    mutual = [match for match in matches if match[0] in teams and match[3] in teams]
    table = {team: league_points(team, mutual) for team in teams}
    if len(set(table.values())) == 1:
        return sorted(teams, key=lambda team: (-goals_away(team, matches), team))
    by_points = sorted(teams, key=table.__getitem__, reverse=True)
    ranking = []
    for _, level in itertools.groupby(by_points, key=table.__getitem__):
        ranking.extend(order_teams(list(level), matches))
    return ranking


def group_table(matches: list[Match]) -> list[tuple[str, int]]:
    """Return (team, points in all matches) for every team that played, best first.

    A match is (home side, home goals, away goals, away side), between two different teams.
    There is at least one, and teams may meet more than once. See `order_teams` for the order.
    """
    teams = sorted({side for home, _, _, away in matches for side in (home, away)})
    return [(team, league_points(team, matches)) for team in order_teams(teams, matches)]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def refine_sort_keys(matches: list[Match]) -> list[tuple[str, int]]:
    legs = [leg for a, x, y, b in matches for leg in ((a, x, y, b), (b, y, x, a))]
    keys: dict[str, list[int]] = {leg[0]: [] for leg in legs}
    for _ in range(len(keys)):
        keys = {
            t: [
                *keys[t],
                -sum(
                    3 * (x > y) + (x == y != 0)
                    for a, x, y, b in legs
                    if a == t and keys[b] == keys[t]
                ),
            ]
            for t in keys
        }
    rows = sorted((keys[t], -sum(m[2] * (m[3] == t) for m in matches), t) for t in keys)
    return [(t, -path[0]) for path, _, t in rows]


def points_never_rise(result: list[tuple[str, int]], matches: Any) -> bool:
    return all(a[1] >= b[1] for a, b in itertools.pairwise(result))


games = st.builds(
    lambda pair, x, y: (pair[0], x, y, pair[1]),
    st.sampled_from(list(itertools.permutations("ABCD", 2))),
    st.integers(0, 3),
    st.integers(0, 3),
)

SPEC = Spec(
    title="Group stage tie-breaks",
    description="A five-a-side tournament separates level teams by the games between them.",
    entry=group_table,
    inputs=st.tuples(st.lists(games, min_size=2, max_size=9)),
    examples=[
        (([("B", 1, 0, "A"), ("C", 0, 3, "A")],), [("B", 3), ("A", 3), ("C", 0)]),
        (([("A", 2, 2, "B"), ("D", 0, 0, "C")],), [("B", 1), ("A", 1), ("C", 0), ("D", 0)]),
        (([("A", 1, 0, "B"), ("B", 2, 1, "C"), ("C", 1, 0, "A")],), [("C", 3), ("A", 3), ("B", 3)]),
    ],
    oracle=refine_sort_keys,
    properties=[points_never_rise],
    names={
        "group_table": ["final_standings", "rank_group"],
        "order_teams": ["rank_among", "break_ties"],
        "mutual": ["head_to_head", "internal"],
        "margin": ["lead", "difference"],
        "ranking": ["ordered", "placings"],
    },
)
