from dataclasses import dataclass


@dataclass
class Claim:
    """A player's claim on a court for some hours; `lapses` is None once it is paid."""

    hours: range
    lapses: int | None


class CourtDesk:
    """Bookings of one tennis court. A player has at most one claim, held or paid."""

    def __init__(self, patience: int) -> None:
        """Start empty. A hold lapses `patience` minutes after it is made."""
        self.patience = patience
        self.claims: dict[str, Claim] = {}

    def sweep(self, now: int) -> None:
        """Forget the unpaid holds that lapse at or before `now`."""
        self.claims = {
            player: claim
            for player, claim in self.claims.items()
            if claim.lapses is None or claim.lapses > now
        }

    def hold(self, now: int, player: str, hour: int, length: int) -> str:
        """Hold the court from `hour` for `length` (1 or more) hours, and return "held".

        The new hold replaces the player's unpaid one. Nothing changes if they have a paid
        claim ("limit") or, failing that, if another player claims any of the hours ("busy").
        """
        if player in self.claims and self.claims[player].lapses is None:
            return "limit"
        wanted = range(hour, hour + length)
        for rival, claim in self.claims.items():
            if rival != player and any(slot in claim.hours for slot in wanted):
                return "busy"
        self.claims[player] = Claim(wanted, now + self.patience)
        return "held"

    def pay(self, player: str) -> str:
        """Make the player's hold permanent and return "paid N", N being 12 per hour.

        Return "nothing due" if they have no claim or have paid already.
        """
        claim = self.claims.get(player)
        if claim is None or claim.lapses is None:
            return "nothing due"
        claim.lapses = None
        return f"paid {12 * len(claim.hours)}"


def run_desk(patience: int, calls: list[tuple[int, str, str, int, int]]) -> list[str]:
    """Play `calls`, which are in time order, on a new desk and return the answers.

    A call is (minute, "hold" or "pay", player, hour, length); "pay" ignores the last two.
    Lapsed holds are swept before each call.
    """
    desk = CourtDesk(patience)
    answers = []
    for now, action, player, hour, length in calls:
        desk.sweep(now)
        if action == "hold":
            answers.append(desk.hold(now, player, hour, length))
        else:
            answers.append(desk.pay(player))
    return answers


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def chalk_board(patience: int, calls: list[tuple[int, str, str, int, int]]) -> list[str]:
    board: dict[int, tuple[str, int]] = {}
    settled: set[str] = set()
    out = []
    for at, verb, who, first, n in calls:
        board = {h: c for h, c in board.items() if c[0] in settled or at - c[1] < patience}
        mine = [h for h in board if board[h][0] == who]
        if verb == "pay":
            due = mine and who not in settled
            out.append(f"paid {len(mine) * 12}" if due else "nothing due")
            settled |= {who} if due else set()
        elif who in settled:
            out.append("limit")
        elif any(first <= h < first + n for h in board if h not in mine):
            out.append("busy")
        else:
            board = {h: c for h, c in board.items() if h not in mine}
            board |= dict.fromkeys(range(first, first + n), (who, at))
            out.append("held")
    return out


def nobody_pays_twice(result: list[str], patience: int, calls: Any) -> bool:
    payers = [c[2] for c, r in zip(calls, result, strict=True) if r.startswith("paid")]
    return len(payers) == len(set(payers))


SPEC = Spec(
    title="Tennis court holds",
    description="Players hold a court for a few minutes while they pay for it.",
    entry=run_desk,
    inputs=st.tuples(
        st.integers(1, 7),
        st.lists(
            st.tuples(
                st.integers(0, 10),
                st.sampled_from(["hold", "hold", "pay"]),
                st.sampled_from("aabc"),
                st.integers(8, 12),
                st.integers(1, 3),
            ),
            min_size=4,
            max_size=9,
        ).map(lambda rows: sorted(rows, key=lambda row: row[0])),
    ),
    examples=[
        (
            (5, [(0, "hold", "a", 9, 2), (4, "pay", "a", 9, 1), (9, "hold", "a", 12, 1)]),
            ["held", "paid 24", "limit"],
        ),
        (
            (5, [(0, "hold", "a", 9, 2), (4, "hold", "b", 10, 1), (5, "hold", "b", 10, 1)]),
            ["held", "busy", "held"],
        ),
        ((2, [(0, "hold", "a", 9, 1), (2, "pay", "a", 9, 1)]), ["held", "nothing due"]),
    ],
    oracle=chalk_board,
    properties=[nobody_pays_twice],
    names={
        "run_desk": ["play_bookings", "replay_desk"],
        "player": ["member", "customer"],
        "wanted": ["requested", "span"],
        "rival": ["holder", "claimant"],
        "answers": ["replies", "outcomes"],
    },
)
