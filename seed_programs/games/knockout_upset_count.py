def play_bracket(teams: list[tuple[int, int]]) -> tuple[int, int]:
    """Return (index of the champion, number of upsets) of a knockout.

    `teams` holds (seed, form), seeds distinct, at least one team. The first half, rounded
    down, and the rest each play their own knockout, and the two winners meet. Higher form
    wins, then the lower seed number. An upset is a win by the higher seed number.
    """
    if len(teams) == 1:
        return 0, 0
    half = len(teams) // 2
    winner, upper_upsets = play_bracket(teams[:half])
    offset, lower_upsets = play_bracket(teams[half:])
    loser = half + offset
    if (teams[loser][1], -teams[loser][0]) > (teams[winner][1], -teams[winner][0]):
        winner, loser = loser, winner
    upset = teams[winner][0] > teams[loser][0]
    return winner, upper_upsets + lower_upsets + upset


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def compare_section_leaders(teams: list[tuple[int, int]]) -> tuple[int, int]:
    def leader(group: list[tuple[int, int]]) -> tuple[int, int]:
        return min(group, key=lambda team: (-team[1], team[0]))

    sections, shocks = [teams], 0
    for group in sections:
        if len(group) > 1:
            parts = [group[: len(group) // 2], group[len(group) // 2 :]]
            shocks += leader(group) == max(map(leader, parts))
            sections.extend(parts)
    return teams.index(leader(teams)), shocks


def best_form_wins(result: tuple[int, int], teams: list[tuple[int, int]]) -> bool:
    return teams[result[0]][1] == max(form for _, form in teams) and result[1] < len(teams)


SPEC = Spec(
    title="Knockout upsets",
    description="A cup simulator plays a draw on current form and counts the surprises.",
    entry=play_bracket,
    inputs=st.tuples(
        st.lists(
            st.tuples(st.integers(1, 16), st.integers(0, 5)),
            min_size=1,
            max_size=9,
            unique_by=lambda team: team[0],
        )
    ),
    examples=[
        (([(1, 3), (4, 5), (2, 2), (3, 2)],), (1, 2)),
        (([(2, 4), (1, 4)],), (1, 0)),
        (([(7, 0)],), (0, 0)),
    ],
    oracle=compare_section_leaders,
    properties=[best_form_wins],
    names={
        "play_bracket": ["run_knockout", "simulate_cup"],
        "teams": ["draw", "entrants"],
        "half": ["middle", "split"],
        "offset": ["lower_index", "position"],
        "upset": ["surprise", "is_upset"],
    },
)
