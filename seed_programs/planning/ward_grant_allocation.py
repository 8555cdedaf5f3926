from collections import defaultdict

Bid = tuple[str, int, int]


def score(bid: Bid, deprived: list[str]) -> int:
    """Return the points of a (ward, cost, votes) `bid`.

    They are its votes, plus half as many again, rounded down, in a `deprived` ward.
    """
    ward, _, votes = bid
    return votes + votes // 2 if ward in deprived else votes


def eligible_by_ward(bids: list[Bid], budget: int) -> list[list[Bid]]:
    """Group by ward the `bids` that have at least 3 votes and cost at most 60% of `budget`."""
    groups = defaultdict(list)
    for bid in bids:
        ward, cost, votes = bid
        if votes >= 3 and cost * 100 <= budget * 60:
            groups[ward].append(bid)
    return list(groups.values())


def best_from(
    groups: list[list[Bid]],
    deprived: list[str],
    money: int,
    memo: dict[tuple[int, int], tuple[int, int]] | None = None,
) -> tuple[int, int]:
    """Return the best (points, money left) from funding at most one bid of each group.

    More points are better, then more money left. `memo` holds this search's known answers.
    """
    if not groups:
        return 0, money
    if memo is None:
        memo = {}
    state = (len(groups), money)
    if state not in memo:
        best = best_from(groups[1:], deprived, money, memo)
        for bid in groups[0]:
            if bid[1] <= money:
                points, left = best_from(groups[1:], deprived, money - bid[1], memo)
                best = max(best, (points + score(bid, deprived), left))
        memo[state] = best
    return memo[state]


def award_grants(bids: list[Bid], deprived: list[str], budget: int) -> tuple[int, int]:
    """Return (points, money spent) for the best set of eligible `bids` within `budget`.

    Each ward gets one grant at most. The most points win, then the lowest spending.
    """
    groups = eligible_by_ward(bids, budget)
    points, left = best_from(groups, deprived, budget)
    return points, budget - left


# ---- spec ----
import itertools
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def every_shortlist(bids: list[Bid], deprived: list[str], budget: int) -> tuple[int, int]:
    allowed = [(w, cost, n) for w, cost, n in bids if n >= 3 and cost * 100 <= budget * 60]
    outcomes = [
        (sum(n * (3 if w in deprived else 2) // 2 for w, _, n in chosen), sum(b[1] for b in chosen))
        for size in range(5)
        for chosen in itertools.combinations(allowed, size)
        if len({b[0] for b in chosen}) == size
    ]
    return min((o for o in outcomes if o[1] <= budget), key=lambda o: (-o[0], o[1]))


def stays_in_budget(result: tuple[int, int], bids: Any, deprived: Any, budget: int) -> bool:
    return 0 <= result[1] <= budget


wards = st.sampled_from("NESW")

SPEC = Spec(
    title="Neighbourhood grants",
    description="A council funds the residents' projects that earn the most points, one per ward.",
    entry=award_grants,
    inputs=st.tuples(
        st.lists(st.tuples(wards, st.integers(1, 7), st.integers(2, 9)), min_size=2, max_size=8),
        st.lists(wards, max_size=2, unique=True),
        st.sampled_from([10, 10, 5, 8, 12, 15]),
    ),
    examples=[
        (([("N", 6, 5), ("N", 2, 4), ("S", 5, 5)], ["S"], 10), (11, 7)),
        (([("N", 7, 9), ("E", 1, 2)], [], 10), (0, 0)),
        (([("N", 4, 3), ("N", 3, 3)], [], 10), (3, 3)),
    ],
    oracle=every_shortlist,
    properties=[stays_in_budget],
    names={
        "award_grants": ["fund_projects", "allocate_grants"],
        "deprived": ["priority_wards", "favoured"],
        "budget": ["fund", "pot"],
        "memo": ["known", "solved"],
        "groups": ["shortlists", "buckets"],
    },
    variants=[
        Variant(
            replace={"at most 60%": "less than 60%", "<= budget * 60": "< budget * 60"},
            examples=[(([("N", 6, 5)], [], 10), (0, 0)), (([("N", 5, 5)], [], 10), (5, 5))],
        ),
        Variant(
            replace={"at least 3 votes": "at least 5 votes", ">= 3 and": ">= 5 and"},
            examples=[(([("N", 6, 5)], [], 10), (5, 6)), (([("N", 5, 4)], [], 10), (0, 0))],
        ),
    ],
)
