def referral_payouts(seller: str, pot: int, sponsors: dict[str, str]) -> dict[str, int]:
    """Share `pot` cents among `seller` and those above, as a map of name to cents.

    `sponsors` maps a person to their sponsor, without cycles. Each person passes a third of
    what reaches them, rounded down, to their sponsor. They keep everything if they have no
    sponsor or that third is under 5 cents. People whom nothing reaches are left out.
    """
    if seller not in sponsors:
        return {seller: pot}
    passed = pot // 3
    if passed < 5:
        return {seller: pot}
    payouts = referral_payouts(sponsors[seller], passed, sponsors)
    payouts[seller] = pot - passed
    return payouts


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def by_powers_of_three(seller: str, pot: int, sponsors: dict[str, str]) -> dict[str, int]:
    line = [seller]
    while line[-1] in sponsors and pot >= 5 * 3 ** len(line):
        line.append(sponsors[line[-1]])
    reached = [pot // 3**level for level in range(len(line))] + [0]
    return {who: reached[i] - reached[i + 1] for i, who in enumerate(line)}


def shares_the_whole_pot(result: dict[str, int], seller: str, pot: int, sponsors: Any) -> bool:
    return sum(result.values()) == pot


SPEC = Spec(
    title="Referral commission",
    description="A sale's commission, always positive, is shared up the chain of recruiters.",
    entry=referral_payouts,
    inputs=st.tuples(
        st.sampled_from("aabc"),
        st.integers(1, 600) | st.sampled_from([12, 14, 15, 17, 18, 44, 45, 135]),
        st.fixed_dictionaries(
            {"a": st.sampled_from("bc")},
            optional={"b": st.sampled_from("cd"), "c": st.sampled_from("de"), "d": st.just("e")},
        ),
    ),
    examples=[
        (("a", 90, {"a": "b", "b": "c"}), {"a": 60, "b": 20, "c": 10}),
        (("a", 14, {"a": "b"}), {"a": 14}),
        (("a", 15, {"a": "b"}), {"a": 10, "b": 5}),
        (("c", 99, {"a": "b"}), {"c": 99}),
    ],
    oracle=by_powers_of_three,
    properties=[shares_the_whole_pot],
    names={
        "referral_payouts": ["share_commission", "upline_shares"],
        "seller": ["member", "earner"],
        "pot": ["commission", "amount"],
        "passed": ["upward", "sponsor_cut"],
        "payouts": ["shares", "earnings"],
    },
)
