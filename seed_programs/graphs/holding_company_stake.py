def stake(holdings: dict[str, dict[str, int]], owner: str, firm: str) -> float:
    """Return the fraction of `firm` that `owner` holds, directly or indirectly.

    `holdings[a][b]` is the percentage of b held by a; there are no cycles, and a missing
    owner holds nothing. Stakes multiply along a chain and add up across chains. Holdings
    under 10 percent are ignored. A firm holds all of itself.
    """
    if owner == firm:
        return 1.0
    total = 0.0
    for company, percent in holdings.get(owner, {}).items():
        if percent >= 10:
            total += percent / 100 * stake(holdings, company, firm)
    return total


# ---- spec ----
import itertools
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def push_downwards(holdings: Any, owner: str, firm: str) -> float:
    share = {name: Fraction(name == owner) for name in "abcde"}
    for a, b in itertools.combinations("abcde", 2):
        held = holdings.get(a, {}).get(b, 0)
        share[b] += share[a] * Fraction(0 if held < 10 else held, 100)
    return float(share[firm])


def is_a_fraction(result: float, holdings: Any, owner: str, firm: str) -> bool:
    return 0 <= result <= 1


SPEC = Spec(
    title="Indirect ownership",
    description="A compliance check traces ownership through holding companies.",
    entry=stake,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {
                n: st.dictionaries(
                    st.sampled_from("abcde"[i + 1 :]),
                    st.sampled_from([30, 20, 10, 9, 11, 25]),
                    min_size=2,
                )
                for i, n in enumerate("abc")
            }
        ),
        st.sampled_from("aab"),
        st.sampled_from("cde"),
    ),
    examples=[
        (({"a": {"b": 50, "c": 10}, "b": {"c": 20}}, "a", "c"), 0.2),
        (({"a": {"b": 9}, "b": {"c": 30}}, "a", "c"), 0.0),
        (({}, "a", "a"), 1.0),
    ],
    oracle=push_downwards,
    properties=[is_a_fraction],
    names={
        "stake": ["effective_share", "ownership"],
        "holdings": ["register", "shareholdings"],
        "owner": ["investor", "holder"],
        "total": ["combined", "summed"],
        "company": ["subsidiary", "investee"],
    },
)
