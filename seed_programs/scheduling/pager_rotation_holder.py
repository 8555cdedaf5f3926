from datetime import date


def pager_holder(team: list[str], launch: str, today: str, away: list[str]) -> str | None:
    """Return who holds the pager on the ISO date `today`.

    Members of the non-empty `team` take turns of 7 days, cyclically, the first starting on
    the ISO date `launch`. A member in `away` is covered by the next one in the cycle who is
    present. Return None before `launch`, or if everyone is away.
    """
    elapsed = (date.fromisoformat(today) - date.fromisoformat(launch)).days
    if elapsed < 0:
        return None
    turn = elapsed // 7 % len(team)
    for member in team[turn:] + team[:turn]:
        if member not in away:
            return member
    return None


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def hand_over_weekly(team: list[str], launch: str, today: str, away: list[str]) -> str | None:
    if today < launch:
        return None
    ring = list(team)
    for _ in range(
        date.fromisoformat(launch).toordinal() + 7, date.fromisoformat(today).toordinal() + 1, 7
    ):
        ring.append(ring.pop(0))
    return next((name for name in ring if name not in away), None)


def holder_is_present(result: Any, team: Any, launch: str, today: str, away: Any) -> bool:
    return result is None or result in set(team) - set(away)


staff = st.sampled_from(["ana", "bo", "cy", "dee", "eli"])

SPEC = Spec(
    title="Pager rotation",
    description="Tells who is on call on a given date in a weekly rotation with absences.",
    entry=pager_holder,
    inputs=st.builds(
        lambda t, a, n, w: (t, str(date.fromordinal(a)), str(date.fromordinal(a + n)), w),
        st.lists(staff, min_size=2, max_size=5, unique=True),
        st.integers(738900, 738990),
        st.integers(-3, 45),
        st.lists(staff, max_size=3, unique=True),
    ),
    examples=[
        ((["ana", "bo"], "2024-01-01", "2024-01-07", []), "ana"),
        ((["ana", "bo", "cy"], "2024-01-01", "2024-01-15", ["cy"]), "ana"),
        ((["ana", "bo"], "2024-01-01", "2024-01-08", []), "bo"),
        ((["ana", "bo"], "2024-01-02", "2024-01-01", []), None),
    ],
    oracle=hand_over_weekly,
    properties=[holder_is_present],
    names={
        "pager_holder": ["on_call_member", "who_is_on_call"],
        "team": ["roster", "rota"],
        "launch": ["first_day", "rota_start"],
        "away": ["absent", "on_leave"],
        "elapsed": ["days_in", "age"],
        "turn": ["position", "due_index"],
    },
)
