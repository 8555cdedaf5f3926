def find_signer(boss: dict[str, str], limits: dict[str, int], person: str, amount: int) -> str:
    """Return who signs an expense of `amount` claimed by `person`.

    `boss` maps people to their managers, without cycles. The signer is the nearest person
    above the claimant whose limit is at least the amount. People missing from `limits`
    never sign. If nobody qualifies, return "board".
    """
    if person not in boss:
        return "board"
    manager = boss[person]
    if manager in limits and limits[manager] >= amount:
        return manager
    return find_signer(boss, limits, manager, amount)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def first_of_chain(boss: Any, limits: Any, person: str, amount: int) -> str:
    chain = [person]
    while chain[-1] in boss:
        chain.append(boss[chain[-1]])
    able = {name for name, limit in limits.items() if limit >= amount}
    return next((name for name in chain[1:] if name in able), "board")


def nobody_signs_their_own(signer: str, boss: Any, limits: Any, person: str, amount: int) -> bool:
    return signer != person


STAFF = ["al", "bo", "cy", "di", "ed"]
money = st.sampled_from([10, 20, 21, 30, 50])

SPEC = Spec(
    title="Expense signer",
    description="An expense claim climbs the reporting line until someone may sign it.",
    entry=find_signer,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {n: st.sampled_from(STAFF[i + 1 : i + 3]) for i, n in enumerate(STAFF[:-1])}
        ),
        st.dictionaries(st.sampled_from(STAFF), money, min_size=3),
        st.sampled_from(STAFF[:3]),
        money,
    ),
    examples=[
        (({"al": "bo", "bo": "cy"}, {"bo": 20, "cy": 50}, "al", 20), "bo"),
        (({"al": "bo", "bo": "cy"}, {"al": 50, "cy": 50}, "al", 30), "cy"),
        (({"al": "bo"}, {"bo": 10}, "al", 30), "board"),
    ],
    oracle=first_of_chain,
    properties=[nobody_signs_their_own],
    names={
        "find_signer": ["expense_approver", "who_signs"],
        "boss": ["reports_to", "manager_of"],
        "limits": ["ceilings", "signing_limits"],
        "person": ["employee", "staffer"],
        "manager": ["superior", "supervisor"],
    },
    variants=[
        Variant(
            replace={"is at least the amount": "is more than the amount", ">= amount": "> amount"},
            examples=[
                (({"al": "bo"}, {"bo": 20}, "al", 20), "board"),
                (({"al": "bo"}, {"bo": 21}, "al", 20), "bo"),
            ],
        ),
        Variant(
            replace={
                "at least the amount": "at least twice the amount",
                ">= amount": ">= 2 * amount",
            },
            examples=[
                (({"al": "bo"}, {"bo": 30}, "al", 20), "board"),
                (({"al": "bo"}, {"bo": 20}, "al", 10), "bo"),
            ],
        ),
    ],
)
