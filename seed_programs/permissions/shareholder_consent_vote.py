from collections import Counter


def consent_outcome(shares: dict[str, int], ballots: list[tuple[str, str]]) -> tuple[str, int]:
    """Return the outcome of a vote, and the shares that took part, abstentions included.

    `ballots` are (holder, "yes", "no" or "abstain"). Only a holder's last one counts,
    weighted by `shares` (0 if unlisted). The outcome is "void" if under half of all shares
    took part, "passed" if yes has more than 2 times the weight of no, and else "failed".
    """
    tally: Counter[str] = Counter()
    for holder, choice in dict(ballots).items():
        tally[choice] += shares.get(holder, 0)
    turnout = sum(tally.values())
    if 2 * turnout < sum(shares.values()):
        return "void", turnout
    carried = tally["yes"] > 2 * tally["no"]
    return ("passed" if carried else "failed"), turnout


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def one_paper_a_share(shares: dict[str, int], ballots: list[tuple[str, str]]) -> tuple[str, int]:
    box = [
        next((c for h, c in ballots[::-1] if h == who), "")
        for who, n in shares.items()
        for _ in range(n)
    ]
    cast = len(box) - box.count("")
    if cast < box.count(""):
        return "void", cast
    return ("passed" if box.count("yes") > 2 * box.count("no") else "failed"), cast


def turnout_is_bounded(result: tuple[str, int], shares: dict[str, int], ballots: Any) -> bool:
    return 0 <= result[1] <= sum(shares.values())


SPEC = Spec(
    title="Shareholder consent",
    description="Decides whether shareholders have approved a change, by quorum and majority.",
    entry=consent_outcome,
    inputs=st.tuples(
        st.dictionaries(st.sampled_from("abcd"), st.integers(1, 4), min_size=3),
        st.lists(
            st.tuples(st.sampled_from("abcd"), st.sampled_from(["yes", "no", "yes", "abstain"])),
            min_size=2,
            max_size=7,
        ),
    ),
    examples=[
        (({"a": 2, "b": 1}, [("a", "yes"), ("b", "no")]), ("failed", 3)),
        (({"a": 2, "b": 2}, [("a", "no"), ("a", "yes")]), ("passed", 2)),
        (({"a": 1, "b": 2}, [("a", "yes"), ("x", "yes")]), ("void", 1)),
    ],
    oracle=one_paper_a_share,
    properties=[turnout_is_bounded],
    names={
        "consent_outcome": ["vote_result", "decide_motion"],
        "ballots": ["votes", "responses"],
        "tally": ["weights", "totals"],
        "turnout": ["represented", "participating"],
        "carried": ["approved", "has_majority"],
    },
    variants=[
        Variant(
            replace={"more than 2 times": "at least 2 times", "> 2 *": ">= 2 *"},
            examples=[
                (({"a": 2, "b": 1}, [("a", "yes"), ("b", "no")]), ("passed", 3)),
                (({"a": 3, "b": 2}, [("a", "yes"), ("b", "no")]), ("failed", 5)),
            ],
        ),
        Variant(
            replace={"more than 2 times": "more than 3 times", "> 2 *": "> 3 *"},
            examples=[
                (({"a": 3, "b": 1}, [("a", "yes"), ("b", "no")]), ("failed", 4)),
                (({"a": 4, "b": 1}, [("a", "yes"), ("b", "no")]), ("passed", 5)),
            ],
        ),
    ],
)
