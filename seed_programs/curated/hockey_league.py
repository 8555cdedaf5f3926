from dataclasses import dataclass


@dataclass
class Standing:
    """One team's line in the table."""

    points: int = 0
    scored: int = 0
    conceded: int = 0


def points_for(scored: int, conceded: int, overtime: bool) -> int:
    """Return 3 for a win and 0 for a loss, or 2 and 1 if the match went to `overtime`."""
    if scored > conceded:
        return 2 if overtime else 3
    return 1 if overtime else 0


def enter_result(standing: Standing, scored: int, conceded: int, overtime: bool) -> None:
    """Add one match's points and goals to `standing`."""
    standing.points += points_for(scored, conceded, overtime)
    standing.scored += scored
    standing.conceded += conceded


def rank_key(team: str, standing: Standing) -> tuple[int, int, int, str]:
    """Order teams by most points, best goal difference, most goals scored, and then name."""
    difference = standing.scored - standing.conceded
    return -standing.points, -difference, -standing.scored, team


def league_table(matches: list[tuple[str, str, int, int, bool]]) -> list[tuple[str, int, int]]:
    """Return (team, points, goal difference) for each team that played, in `rank_key` order.

    A match is (home team, away team, home goals, away goals, whether it went to overtime).
    No match is drawn. Goal difference is goals scored less goals conceded.
    """
    table: dict[str, Standing] = {}
    for home, away, home_goals, away_goals, overtime in matches:
        enter_result(table.setdefault(home, Standing()), home_goals, away_goals, overtime)
        enter_result(table.setdefault(away, Standing()), away_goals, home_goals, overtime)
    ranked = sorted(table.items(), key=lambda entry: rank_key(*entry))
    return [(team, line.points, line.scored - line.conceded) for team, line in ranked]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def team_by_team(matches: list[tuple[str, str, int, int, bool]]) -> list[tuple[str, int, int]]:
    sides = matches + [(b, a, y, x, late) for a, b, x, y, late in matches]
    rows = []
    for team in sorted({side[0] for side in sides}):
        own = [side[2:] for side in sides if side[0] == team]
        points = sum(2 * (x > y) + ((x > y) != late) for x, y, late in own)
        rows.append((team, points, sum(x - y for x, y, _ in own), sum(x for x, _, _ in own)))
    return [row[:3] for row in sorted(rows, key=lambda row: row[1:], reverse=True)]


match = st.builds(
    lambda teams, goals, late: (teams[0], teams[1], goals[0], goals[1], late),
    st.permutations(["Elk", "Fox", "Owl", "Ram"]),
    st.sampled_from([(1, 0), (0, 1), (2, 1), (1, 2), (3, 2), (2, 3), (4, 1), (0, 2)]),
    st.booleans(),
)

SPEC = Spec(
    title="Ice hockey table",
    description="An amateur league builds its table from the season's results.",
    entry=league_table,
    inputs=st.tuples(st.lists(match, max_size=5)),
    examples=[
        (([("Elk", "Fox", 4, 1, False)],), [("Elk", 3, 3), ("Fox", 0, -3)]),
        (([("Owl", "Ram", 2, 3, True)],), [("Ram", 2, 1), ("Owl", 1, -1)]),
        (
            ([("Elk", "Fox", 2, 1, False), ("Fox", "Owl", 0, 2, False)],),
            [("Owl", 3, 2), ("Elk", 3, 1), ("Fox", 0, -3)],
        ),
    ],
    oracle=team_by_team,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="hard",
        flaws=[
            Flaw("variable_error", "standing.conceded += conceded", "standing.conceded = conceded"),
            Flaw("logic_error", "-difference, -standing.scored", "-difference, standing.scored"),
        ],
    ),
)
