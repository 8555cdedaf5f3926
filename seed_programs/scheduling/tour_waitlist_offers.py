def offer_places(waiting: list[tuple[str, int, bool]], places: int) -> list[str]:
    """Return the parties offered some of the free `places`, in the order of the offers.

    Parties (name, size, is member) are considered members first, otherwise in list order.
    One that does not fit is passed over, but after the second such party the offers stop.
    `waiting` is not changed.
    """
    offered = []
    misses = 0
    for party, size, _ in sorted(waiting, key=lambda row: not row[2]):
        if size <= places:
            offered.append(party)
            places -= size
        else:
            misses += 1
        if misses == 2:
            break
    return offered


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def call_the_list(waiting: list[tuple[str, int, bool]], places: int) -> list[str]:
    line = [p for p in waiting if p[2]] + [p for p in waiting if not p[2]]
    for attempt in ("skip", "stop"):
        over = [i for i in range(len(line)) if sum(p[1] for p in line[: i + 1]) > places]
        if over:
            line = line[: over[0]] + (line[over[0] + 1 :] if attempt == "skip" else [])
    return [p[0] for p in line]


def offers_fit(result: list[str], waiting: Any, places: int) -> bool:
    return bool(sum(p[1] for p in waiting if p[0] in result) <= places)


SPEC = Spec(
    title="Waiting list offers",
    description="Places freed on a guided tour are offered to parties on the waiting list.",
    entry=offer_places,
    inputs=st.tuples(
        st.lists(
            st.tuples(st.sampled_from("abcdefghij"), st.integers(1, 6), st.booleans()),
            min_size=3,
            max_size=7,
            unique_by=lambda p: p[0],
        ),
        st.integers(0, 14),
    ),
    examples=[
        (([("a", 2, False), ("b", 3, True)], 5), ["b", "a"]),
        (([("a", 5, True), ("b", 2, False), ("c", 3, False), ("d", 1, False)], 4), ["b"]),
        (([], 3), []),
    ],
    oracle=call_the_list,
    properties=[offers_fit],
    keeps_arguments=True,
    names={
        "offer_places": ["promote_waitlist", "make_offers"],
        "waiting": ["waitlist", "queue"],
        "places": ["vacancies", "seats"],
        "offered": ["promoted", "invited"],
        "misses": ["passed_over", "skipped"],
    },
)
