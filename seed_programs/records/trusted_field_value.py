from collections import Counter


def trusted_value(claims: list[tuple[str, int]], quorum: int) -> str | None:
    """Return the value with the highest total trust among the (value, trust) `claims`.

    Values are stripped of spaces and lower-cased first, and empty ones are ignored.
    Any of several tied values will do. Return None if no total reaches `quorum` (positive).
    """
    totals: Counter[str] = Counter()
    for text, trust in claims:
        value = text.strip().lower()
        if value:
            totals[value] += trust
    if not totals:
        return None
    winner, score = totals.most_common(1)[0]
    return winner if score >= quorum else None


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def is_a_leader(result: Any, claims: list[tuple[str, int]], quorum: int) -> bool:
    votes = [t.lower().strip() for t, trust in claims if t.strip() for _ in range(trust)]
    top = max(map(votes.count, votes), default=0)
    return result is None if top < quorum else votes.count(result) == top


def is_normalised(result: str | None, claims: list[tuple[str, int]], quorum: int) -> bool:
    return result is None or result == result.strip().lower() != ""


spelling = st.sampled_from(["rome", "Rome ", "oslo", " OSLO", "bern", "Lima", "riga", "", " "])

SPEC = Spec(
    title="Trusted field value",
    description="Sources disagree on a field of a customer record, and a weighted vote settles it.",
    entry=trusted_value,
    inputs=st.tuples(
        st.lists(st.tuples(spelling, st.integers(1, 4)), max_size=7), st.integers(1, 5)
    ),
    examples=[
        (([("Rome ", 2), ("oslo", 3), ("rome", 2)], 4), "rome"),
        (([(" ", 4), ("bern", 1)], 2), None),
        (([], 1), None),
    ],
    accepts=is_a_leader,
    properties=[is_normalised],
    names={
        "trusted_value": ["settle_field", "consensus"],
        "claims": ["reports", "observations"],
        "quorum": ["threshold", "min_trust"],
        "totals": ["tally", "support"],
        "winner": ["leader", "favourite"],
    },
)
