from collections import deque


def flood(links: list[list[int]], muted: list[int], ttl: int) -> list[int]:
    """Return, sorted, the other radios that hear a message from radio 0.

    `links[i]` lists the radios that hear radio i. The message travels at most `ttl` hops.
    A `muted` radio hears but never sends, not even radio 0.
    """
    hops = {0: 0}
    queue = deque([0])
    while queue:
        radio = queue.popleft()
        if radio in muted or hops[radio] >= ttl:
            continue
        for peer in links[radio]:
            if peer not in hops:
                hops[peer] = hops[radio] + 1
                queue.append(peer)
    return sorted(hops.keys() - {0})


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def round_by_round(links: list[list[int]], muted: list[int], ttl: int) -> list[int]:
    heard = {0}
    for _ in range(ttl):
        heard |= {b for a in heard.difference(muted) for b in links[a]}
    return [n for n in range(1, len(links)) if n in heard]


def listeners_are_in_range(result: list[int], links: Any, muted: Any, ttl: int) -> bool:
    return all(any(n in row for row in links) for n in result)


SPEC = Spec(
    title="Mesh flood",
    description="Radios in a mesh pass a message on until its hop budget runs out.",
    entry=flood,
    inputs=st.tuples(
        st.lists(
            st.lists(st.integers(0, 6), min_size=1, max_size=3, unique=True), min_size=7, max_size=7
        ),
        st.lists(st.sampled_from([3, 1, 2, 4, 5, 6, 0]), max_size=2, unique=True),
        st.sampled_from([2, 3, 1, 2, 3, 4, 0]),
    ),
    examples=[
        (([[1], [2], [3], []], [], 2), [1, 2]),
        (([[2, 1], [3], [0], []], [1], 3), [1, 2]),
        (([[1], [0]], [0], 2), []),
    ],
    oracle=round_by_round,
    properties=[listeners_are_in_range],
    names={
        "flood": ["listeners", "reached_radios"],
        "links": ["in_range", "audience"],
        "muted": ["silent", "receive_only"],
        "queue": ["frontier", "pending"],
        "peer": ["neighbour", "receiver"],
    },
)
