def follow_deputies(approver: int, deputies: dict[int, tuple[int, int]], day: int) -> list[int]:
    """Return the people through whose hands a request passes, starting with `approver`.

    `deputies` maps a person to (deputy, last day). On any `day` up to and including that
    last day, the person hands requests on to the deputy, who may hand them on in turn.
    Nobody hands a request to a person who has already had it: they keep it instead.
    Chains may be 20,000 handovers long.
    """
    trail = [approver]
    seen = {approver}
    while trail[-1] in deputies:
        deputy, last_day = deputies[trail[-1]]
        if day > last_day or deputy in seen:
            break
        trail.append(deputy)
        seen.add(deputy)
    return trail


def acting_approver(
    approver: int, deputies: dict[int, tuple[int, int]], day: int, requester: int
) -> tuple[int, int]:
    """Return who decides a request sent to `approver`, and the handovers up to them.

    It is the last person on the trail of `follow_deputies`. If that is the `requester`, the
    one before them decides instead. Raise PermissionError if there is no one before them.
    """
    trail = follow_deputies(approver, deputies, day)
    if trail[-1] == requester:
        trail.pop()
    if not trail:
        raise PermissionError("a request cannot be self-approved")
    return trail[-1], len(trail) - 1


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def pass_it_on(approver: int, deputies: dict[int, tuple[int, int]], day: int) -> list[int]:
    seen = set()

    def onward(person: int) -> list[int]:
        """Return the trail from `person` on."""
        seen.add(person)
        if person not in deputies:
            return [person]
        deputy, last_day = deputies[person]
        if day > last_day or deputy in seen:
            return [person]
        return [person, *onward(deputy)]

    return onward(approver)


def walk_then_dedupe(
    approver: int, deputies: dict[int, tuple[int, int]], day: int, requester: int
) -> tuple[int, int]:
    active = {who: to for who, (to, until) in deputies.items() if until >= day}
    walk = [approver]
    for _ in deputies:
        walk.append(active.get(walk[-1], walk[-1]))
    walk = list(dict.fromkeys(walk))
    if walk == [requester]:
        raise PermissionError
    chosen = next(who for who in reversed(walk) if who != requester)
    return chosen, walk.index(chosen)


def never_the_requester(result: tuple[int, int], *arguments: Any) -> bool:
    return bool(result[0] != arguments[-1])


people = st.integers(0, 5)

SPEC = Spec(
    title="Acting approver",
    description="Approvers who are away name deputies, who may be away themselves.",
    entry=acting_approver,
    inputs=st.tuples(
        people,
        st.dictionaries(people, st.tuples(people, st.integers(2, 9)), min_size=4),
        st.integers(1, 5),
        people,
    ),
    examples=[
        ((1, {1: (2, 5), 2: (3, 4)}, 5, 0), (2, 1)),
        ((1, {1: (2, 5), 2: (3, 5), 3: (1, 5)}, 1, 3), (2, 1)),
        ((1, {1: (2, 5), 2: (3, 5)}, 1, 2), (3, 2)),
        ((1, {}, 1, 1), PermissionError),
    ],
    oracle=walk_then_dedupe,
    properties=[never_the_requester],
    large=[
        ("0, {i: (i + 1, 9) for i in range(20_000)}, 3, 20_000", (19_999, 19_999)),
        ("5, {i: (i + 1, 9) for i in range(20_000)}, 9, 0", (20_000, 19_995)),
    ],
    naive={follow_deputies: pass_it_on},
    names={
        "acting_approver": ["resolve_approver", "who_decides"],
        "follow_deputies": ["handover_trail", "trace_handovers"],
        "deputies": ["delegations", "cover"],
        "trail": ["route", "holders"],
        "seen": ["visited", "had_it"],
        "last_day": ["expiry", "valid_to"],
    },
)
