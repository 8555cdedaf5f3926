def survivor(merged_into: dict[int, int], account: int) -> tuple[int, int]:
    """Follow merges from `account`, and return (the last account, the merges followed).

    `merged_into` maps an account to the one that absorbed it. An account that is missing or
    maps to itself is the last. Raise ValueError if the walk meets any longer cycle.
    Chains may be 20,000 deep.
    """
    hops = 0
    current = account
    while merged_into.get(current, current) != current:
        current = merged_into[current]
        hops += 1
        if hops > len(merged_into):
            raise ValueError("merges form a cycle")
    return current, hops


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def descend(merged_into: dict[int, int], account: int) -> tuple[int, int]:
    def follow(current: int, hops: int) -> tuple[int, int]:
        """Continue the walk from `current`, after `hops` merges."""
        if hops > len(merged_into):
            raise ValueError("merges form a cycle")
        if merged_into.get(current, current) == current:
            return current, hops
        return follow(merged_into[current], hops + 1)

    return follow(account, 0)


def use_up_links(merged_into: dict[int, int], account: int) -> tuple[int, int]:
    links = {a: b for a, b in merged_into.items() if a != b}
    trail = [account]
    while trail[-1] in links:
        trail.append(links.pop(trail[-1]))
    if len(set(trail)) < len(trail):
        raise ValueError
    return trail[-1], len(trail) - 1


def ends_unmerged(result: tuple[int, int], merged_into: dict[int, int], account: int) -> bool:
    return merged_into.get(result[0]) in (None, result[0])


SPEC = Spec(
    title="Surviving account",
    description="Duplicate accounts get merged, and an old id must lead to the one still in use.",
    entry=survivor,
    inputs=st.tuples(
        st.lists(st.sampled_from([1, 1, 1, 2, 3, 0, -1, -2]), min_size=1, max_size=7).map(
            lambda jumps: {a: a + jump for a, jump in enumerate(jumps, 2)}
        ),
        st.integers(2, 4),
    ),
    examples=[
        (({1: 2, 2: 5}, 1), (5, 2)),
        (({3: 3}, 3), (3, 0)),
        (({1: 2, 2: 3, 3: 2}, 1), ValueError),
    ],
    oracle=use_up_links,
    properties=[ends_unmerged],
    large=[
        ("{i: i - 1 for i in range(1, 20_001)}, 15_000", (0, 15_000)),
        ("{i: i + 1 for i in range(20_000)}, 0", (20_000, 20_000)),
    ],
    naive={survivor: descend},
    names={
        "survivor": ["surviving_account", "resolve_account"],
        "merged_into": ["absorbed_by", "redirects"],
        "account": ["old_id", "first_id"],
        "hops": ["steps", "followed"],
        "current": ["latest", "holder"],
    },
)
