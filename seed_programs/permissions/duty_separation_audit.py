from itertools import combinations


def powers_of(held: list[str], catalogue: dict[str, list[str]]) -> set[str]:
    """Return all powers that the roles `held` give. A role not in `catalogue` gives none."""
    return {power for role in held for power in catalogue.get(role, [])}


def audit_duties(
    members: dict[str, list[str]],
    catalogue: dict[str, list[str]],
    forbidden: list[tuple[str, str]],
) -> list[tuple[str, str, str]]:
    """Return a finding (user, power, power) for each forbidden pair that a user holds.

    `members` maps users to their roles, and `catalogue` maps roles to their powers. A pair
    in `forbidden` names two different powers, in either order. A pair is excused for a user
    if a single one of their roles gives both powers, since such roles are reviewed apart.
    A finding has its two powers in alphabetical order. Findings are sorted and distinct.
    """
    banned = {frozenset(pair) for pair in forbidden}
    findings = []
    for user in sorted(members):
        held = members[user]
        for first, second in combinations(sorted(powers_of(held, catalogue)), 2):
            both = frozenset((first, second))
            excused = any(both <= powers_of([role], catalogue) for role in held)
            if both in banned and not excused:
                findings.append((user, first, second))
    return findings


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def by_role_sources(members: Any, catalogue: Any, forbidden: Any) -> list[tuple[str, str, str]]:
    out = set()
    for a, b in forbidden:
        for name, hats in members.items():
            left, right = (
                {r for r in catalogue if r in hats and p in catalogue[r]} for p in (a, b)
            )
            if left and right and left.isdisjoint(right):
                out.add((name, min(a, b), max(a, b)))
    return sorted(out)


def needs_two_roles(result: Any, members: Any, catalogue: Any, forbidden: Any) -> bool:
    return all(len(members[row[0]]) > 1 for row in result)


verbs = st.sampled_from(["buy", "pay", "sign", "ship"])

SPEC = Spec(
    title="Separation of duties",
    description="An audit finds people whose roles add up to powers that must be kept apart.",
    entry=audit_duties,
    inputs=st.tuples(
        st.dictionaries(
            st.sampled_from(["al", "bea", "cy"]),
            st.lists(st.sampled_from("ABCD"), min_size=2, max_size=3, unique=True),
            min_size=1,
        ),
        st.dictionaries(
            st.sampled_from("ABCD"),
            st.lists(verbs, min_size=1, max_size=2, unique=True),
            min_size=3,
        ),
        st.lists(
            st.lists(verbs, min_size=2, max_size=2, unique=True).map(tuple), min_size=2, max_size=4
        ),
    ),
    examples=[
        (
            ({"al": ["A", "B"]}, {"A": ["pay"], "B": ["buy"]}, [("pay", "buy")]),
            [("al", "buy", "pay")],
        ),
        (({"al": ["A", "B"]}, {"A": ["pay", "buy"], "B": ["buy"]}, [("pay", "buy")]), []),
        (({"al": ["A", "C"]}, {"A": ["pay"]}, [("buy", "pay")]), []),
    ],
    oracle=by_role_sources,
    properties=[needs_two_roles],
    names={
        "audit_duties": ["toxic_combinations", "duty_conflicts"],
        "powers_of": ["combined_powers", "expand_roles"],
        "catalogue": ["role_table", "role_powers"],
        "banned": ["toxic", "disallowed"],
        "findings": ["violations", "flagged"],
        "held": ["assigned", "user_roles"],
    },
)
