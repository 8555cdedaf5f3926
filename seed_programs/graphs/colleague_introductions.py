from collections import Counter


def introductions(contacts: dict[str, list[str]], user: str) -> list[str]:
    """Return up to three people to introduce to `user`.

    `contacts` lists whom each person knows; a missing person knows nobody. A candidate is
    known by two or more of the user's contacts, and is neither the user nor one of those
    contacts. Those known by most come first, then alphabetically.
    """
    known = contacts.get(user, [])
    votes: Counter[str] = Counter()
    for friend in known:
        votes.update(contacts.get(friend, []))
    fresh = [name for name in votes if name != user and name not in known]
    fresh.sort(key=lambda name: (-votes[name], name))
    return [name for name in fresh if votes[name] >= 2][:3]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def scan_by_count(contacts: dict[str, list[str]], user: str) -> list[str]:
    mine = contacts.get(user, [])
    found = []
    for wanted in range(len(mine), 1, -1):
        for name in sorted(set("abcdefgh") - {user, *mine}):
            if sum(name in contacts.get(other, []) for other in mine) == wanted:
                found.append(name)
    return found[:3]


def only_strangers(result: list[str], contacts: Any, user: str) -> bool:
    return not set(result) & {user, *contacts.get(user, [])}


circle = st.lists(st.sampled_from("aefgh"), min_size=3, max_size=5, unique=True)

SPEC = Spec(
    title="Introductions",
    description="A staff directory suggests people whom several of one's contacts know.",
    entry=introductions,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {
                "a": st.lists(st.sampled_from("bcde"), min_size=2, unique=True),
                "b": circle,
                "c": circle,
                "d": circle,
            }
        ),
        st.sampled_from("aaaaaaaabe"),
    ),
    examples=[
        (({"a": ["b", "c"], "b": ["a", "f", "e"], "c": ["a", "e", "f", "g"]}, "a"), ["e", "f"]),
        (({"a": ["b", "c", "d"], "b": ["e", "f"], "c": ["e", "f"], "d": ["f"]}, "a"), ["f", "e"]),
        (({"a": ["b"]}, "e"), []),
    ],
    oracle=scan_by_count,
    properties=[only_strangers],
    names={
        "introductions": ["suggest_people", "people_to_meet"],
        "known": ["circle", "direct"],
        "votes": ["mutuals", "tally"],
        "friend": ["colleague", "acquaintance"],
        "fresh": ["strangers", "prospects"],
    },
)
