import itertools


def link_rights(masks: list[int]) -> list[str]:
    """Return the rights at each hop of a chain of shared links, as letters in "rws" order.

    Each of `masks` offers read (bit value 4), write (2) and share (1). The first hop has
    what its mask offers. A later hop keeps only the offered rights that the previous hop
    has too, and nothing at all if the previous hop lacks share.
    """
    bits = {"r": 4, "w": 2, "s": 1}
    hops = itertools.accumulate(masks, lambda held, offer: held & offer if held & 1 else 0)
    labels = []
    for rights in hops:
        letters = [letter for letter, bit in bits.items() if rights & bit]
        labels.append("".join(letters))
    return labels


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def check_each_prefix(masks: list[int]) -> list[str]:
    rows = [f"{mask:03b}" for mask in masks]
    return [
        "".join(
            c
            for k, c in enumerate("rws")
            if all(row[k] == "1" for row in rows[: i + 1]) and all(mask % 2 for mask in masks[:i])
        )
        for i in range(len(masks))
    ]


def rights_only_shrink(result: list[str], masks: list[int]) -> bool:
    return all(set(b) <= set(a) for a, b in itertools.pairwise(result))


SPEC = Spec(
    title="Reshared link rights",
    description="A file link is passed from person to person, and can only lose rights on the way.",
    entry=link_rights,
    inputs=st.tuples(
        st.lists(st.sampled_from([7, 7, 7, 5, 3]) | st.integers(0, 7), min_size=1, max_size=6)
    ),
    examples=[(([7, 5, 6],), ["rws", "rs", "r"]), (([6, 7],), ["rw", ""]), (([],), [])],
    oracle=check_each_prefix,
    properties=[rights_only_shrink],
    names={
        "link_rights": ["chain_rights", "rights_per_hop"],
        "masks": ["offers", "link_masks"],
        "held": ["upstream", "current"],
        "labels": ["summary", "described"],
        "hops": ["effective", "narrowed"],
    },
)
