class GameClock:
    """A two-player clock with main time and overtime periods. Player 0 moves first."""

    def __init__(self, main: int, periods: int, period_length: int) -> None:
        """Give each player `main` seconds and `periods` periods. All three are positive."""
        self.main_left = [main, main]
        self.periods_left = [periods, periods]
        self.period_length = period_length
        self.turn = 0

    def move(self, seconds: int) -> None:
        """Charge `seconds` to the player to move, then pass the turn.

        Main time is spent first. Each whole period in the excess costs one period, down to
        none; a period that is only started costs nothing and is full again on the next move.
        """
        player = self.turn
        spent = min(seconds, self.main_left[player])
        self.main_left[player] -= spent
        burned = (seconds - spent) // self.period_length
        self.periods_left[player] = max(0, self.periods_left[player] - burned)
        self.turn = 1 - player

    def award(self, seconds: int) -> None:
        """Compensate the player who is not to move, without passing the turn.

        A player with main time left gains `seconds` of it. One without gains one period.
        """
        waiting = 1 - self.turn
        if self.main_left[waiting] > 0:
            self.main_left[waiting] += seconds
        else:
            self.periods_left[waiting] += 1

    def display(self) -> list[tuple[int, int]]:
        """Return (main time, periods) left for player 0 and for player 1."""
        return list(zip(self.main_left, self.periods_left, strict=True))


def time_game(
    control: tuple[int, int, int], calls: list[tuple[str, int]]
) -> tuple[int | None, list[tuple[int, int]]]:
    """Play ("move", seconds) and ("award", seconds) calls and return (loser, final display).

    `control` is (main time, periods, period length). A player with no periods left loses, and
    later calls are ignored. The loser is None if nobody has lost.
    """
    clock = GameClock(*control)
    for action, seconds in calls:
        if action == "move":
            clock.move(seconds)
        else:
            clock.award(seconds)
        if 0 in clock.periods_left:
            return clock.periods_left.index(0), clock.display()
    return None, clock.display()


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def tick_each_second(control: tuple[int, int, int], calls: list[tuple[str, int]]) -> Any:
    faces = [control[:2], control[:2]]
    moves = 0
    for kind, n in calls:
        who = (moves + (kind == "award")) % 2
        bank, lives = faces[who]
        if kind == "award":
            faces[who] = (bank + n, lives) if bank else (0, lives + 1)
            continue
        moves, over = moves + 1, 0
        for _ in range(n):
            bank, over = (bank - 1, 0) if bank else (0, over + 1)
            if over == control[2]:
                lives, over = lives - 1, 0
            faces[who] = (bank, lives)
            if lives == 0:
                return who, faces
    return None, faces


def the_loser_has_nothing(result: Any, control: Any, calls: Any) -> bool:
    return result[0] is None or result[1][result[0]] == (0, 0)


SPEC = Spec(
    title="Overtime game clock",
    description="A Go club's clock gives main time and then overtime, and a referee may add time.",
    entry=time_game,
    inputs=st.tuples(
        st.tuples(st.integers(1, 20), st.integers(1, 3), st.integers(3, 8)),
        st.lists(
            st.tuples(st.sampled_from(["move", "move", "award"]), st.integers(1, 16)),
            min_size=2,
            max_size=9,
        ),
    ),
    examples=[
        (((10, 2, 5), [("move", 15), ("move", 4), ("move", 4)]), (None, [(0, 1), (6, 2)])),
        (((10, 1, 5), [("move", 3), ("move", 30), ("move", 2)]), (1, [(7, 1), (0, 0)])),
        (((5, 1, 3), [("award", 4), ("move", 5), ("award", 9)]), (None, [(0, 2), (9, 1)])),
    ],
    oracle=tick_each_second,
    properties=[the_loser_has_nothing],
    names={
        "time_game": ["run_clock", "referee_game"],
        "calls": ["events", "actions"],
        "spent": ["from_main", "used"],
        "burned": ["expired", "forfeited"],
        "waiting": ["opponent", "idle"],
    },
)
