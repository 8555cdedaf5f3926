import heapq


def reclaim_seats(
    last_seen: dict[str, int],
    admins: list[str],
    today: int,
    paid: int,
) -> list[str]:
    """Return the users who lose their seat so that only `paid` remain, longest idle first.

    `last_seen` maps each seat holder to a day; ties go alphabetically. Only users idle for
    at least 30 days on `today` and not in `admins` can lose a seat, even if too many remain.
    """
    surplus = max(len(last_seen) - paid, 0)
    idle = [
        (seen, user)
        for user, seen in last_seen.items()
        if today - seen >= 30 and user not in admins
    ]
    return [user for _, user in heapq.nsmallest(surplus, idle)]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def day_by_day(
    last_seen: dict[str, int],
    admins: list[str],
    today: int,
    paid: int,
) -> list[str]:
    gone: list[str] = []
    for day in range(today - 29):
        for name in sorted(set(last_seen) - set(admins)):
            if last_seen[name] == day and len(last_seen) - len(gone) > paid:
                gone.append(name)
    return gone


def admins_stay(result: list[str], last_seen: Any, admins: list[str], *_: int) -> bool:
    return set(result).isdisjoint(admins)


SPEC = Spec(
    title="Reclaiming idle licences",
    description="After a plan is downgraded, seats are taken back from users who stopped coming.",
    entry=reclaim_seats,
    inputs=st.tuples(
        st.dictionaries(st.sampled_from("abcdefg"), st.integers(0, 8), min_size=3),
        st.lists(st.sampled_from("abcdefg"), max_size=2, unique=True),
        st.integers(31, 40),
        st.integers(0, 5),
    ),
    examples=[
        (({"b": 1, "a": 1, "c": 0}, [], 40, 1), ["c", "a"]),
        (({"a": 0, "b": 5, "c": 6}, ["a"], 35, 0), ["b"]),
        (({"a": 0}, [], 40, 2), []),
    ],
    oracle=day_by_day,
    properties=[admins_stay],
    names={
        "reclaim_seats": ["seats_to_revoke", "pick_idle_users"],
        "last_seen": ["last_login", "activity"],
        "admins": ["exempt", "owners"],
        "surplus": ["excess", "over_plan"],
        "idle": ["dormant", "candidates"],
        "paid": ["licences", "quota"],
    },
)
