from collections import Counter


class Ladder:
    """A ranking of players, best first, in which nobody starts with a strike."""

    def __init__(self, players: list[str], reach: int) -> None:
        """Start from a copy of `players`. A challenge may go at most `reach` rungs up."""
        self.rungs = list(players)
        self.reach = reach
        self.strikes: Counter[str] = Counter()

    def may_challenge(self, challenger: str, defender: str) -> bool:
        """Return whether `defender` stands above `challenger`, and within reach."""
        gap = self.rungs.index(challenger) - self.rungs.index(defender)
        return 0 < gap <= self.reach

    def win(self, challenger: str, defender: str) -> None:
        """Move `challenger` to just above `defender`, and clear both players' strikes."""
        self.rungs.remove(challenger)
        self.rungs.insert(self.rungs.index(defender), challenger)
        self.strikes[challenger] = 0
        self.strikes[defender] = 0

    def strike(self, player: str) -> None:
        """Give `player` a strike.

        A second strike clears the player's strikes and swaps them with the player just below,
        if there is one.
        """
        self.strikes[player] += 1
        if self.strikes[player] < 2:
            return
        self.strikes[player] = 0
        rung = self.rungs.index(player)
        if rung + 1 < len(self.rungs):
            self.rungs[rung] = self.rungs[rung + 1]
            self.rungs[rung + 1] = player


def run_ladder(
    players: list[str], reach: int, calls: list[tuple[str, str, str]]
) -> tuple[list[str], int]:
    """Return (final ladder, number of refused calls). `players` is not changed.

    A call is (challenger, outcome, defender), both of them on the ladder. A challenge that is
    not allowed is refused and changes nothing. Otherwise "won" is the challenger's win, "lost"
    gives the challenger a strike, and "dodged" gives the defender one.
    """
    ladder = Ladder(players, reach)
    refused = 0
    for challenger, outcome, defender in calls:
        if not ladder.may_challenge(challenger, defender):
            refused += 1
        elif outcome == "won":
            ladder.win(challenger, defender)
        else:
            ladder.strike(challenger if outcome == "lost" else defender)
    return ladder.rungs, refused


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def resort_each_time(players: list[str], reach: int, calls: Any) -> tuple[list[str], int]:
    order, warned, played = players[:], set[str](), 0
    for low, how, high in calls:
        place = {p: 2 * i for i, p in enumerate(order)}
        if high not in order[: order.index(low)][-reach:]:
            continue
        played += 1
        if how == "won":
            place[low] = place[high] - 1
            warned -= {low, high}
        else:
            culprit = {"lost": low, "dodged": high}[how]
            place[culprit] += 3 * (culprit in warned)
            warned ^= {culprit}
        order.sort(key=place.__getitem__)
    return order, len(calls) - played


def keeps_everyone(result: Any, players: list[str], reach: int, calls: Any) -> bool:
    return sorted(result[0]) == sorted(players)


pairings = [(a, b) for a in "ABCD" for b in "ABCD" if a > b] * 3 + [
    ("A", "B"),
    ("B", "C"),
    ("C", "D"),
    ("B", "B"),
]
challenges = st.builds(
    lambda pair, how: (pair[0], how, pair[1]),
    st.sampled_from(pairings),
    st.sampled_from(["lost", "dodged", "won"]),
)

SPEC = Spec(
    title="Squash challenge ladder",
    description="Club members climb a ladder by beating those above, and slip if they fail.",
    entry=run_ladder,
    inputs=st.tuples(
        st.sampled_from(["ABCD", "ABCDE", "BACD", "AEBCD"]).map(list),
        st.integers(1, 3),
        st.lists(challenges, min_size=3, max_size=12),
    ),
    examples=[
        (
            (["A", "B", "C", "D"], 2, [("C", "won", "A"), ("D", "won", "C")]),
            (["C", "A", "B", "D"], 1),
        ),
        (
            (["A", "B", "C", "D"], 1, [("B", "lost", "A"), ("C", "dodged", "B")]),
            (["A", "C", "B", "D"], 0),
        ),
        (
            (["A", "B", "C", "D"], 3, [("D", "lost", "A"), ("D", "lost", "B"), ("B", "won", "B")]),
            (["A", "B", "C", "D"], 1),
        ),
    ],
    oracle=resort_each_time,
    properties=[keeps_everyone],
    keeps_arguments=True,
    names={
        "run_ladder": ["play_season", "final_ladder"],
        "calls": ["matches", "fixtures"],
        "gap": ["distance", "climb"],
        "defender": ["holder", "opponent"],
        "challenger": ["climber", "contender"],
    },
)
