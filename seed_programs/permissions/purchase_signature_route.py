def signature_route(person: str, amount: int, staff: dict[str, tuple[str, int]]) -> list[str]:
    """Return who signs a purchase of `amount` that lands on the desk of `person`, in order.

    `staff` maps people to (manager, limit), without cycles. Someone whose limit covers the
    positive `amount` signs last. Others pass it to their manager, signing first only if
    their limit is at least half of it. Raise LookupError on reaching someone not in `staff`.
    """
    if person not in staff:
        raise LookupError("nobody can approve this")
    manager, limit = staff[person]
    if amount <= limit:
        return [person]
    above = signature_route(manager, amount, staff)
    return [person, *above] if 2 * limit >= amount else above


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def cut_the_line(person: str, amount: int, staff: dict[str, tuple[str, int]]) -> list[str]:
    line = []
    while person in staff:
        line.append(person)
        person = staff[person][0]
    able = [p for p in line if staff[p][1] >= amount]
    if not able:
        raise LookupError
    return [p for p in line[: line.index(able[0]) + 1] if staff[p][1] >= amount / 2]


def last_signer_may_spend_it(result: list[str], person: str, amount: int, staff: Any) -> bool:
    return bool(staff[result[-1]][1] >= amount)


SPEC = Spec(
    title="Purchase signatures",
    description="A purchase order climbs the management line until someone may approve it.",
    entry=signature_route,
    inputs=st.tuples(
        st.sampled_from("abc"),
        st.integers(1, 16),
        st.fixed_dictionaries(
            {
                "a": st.tuples(st.sampled_from("bc"), st.integers(0, 6)),
                "b": st.tuples(st.sampled_from("cd"), st.integers(2, 9)),
                "c": st.tuples(st.just("d"), st.integers(3, 12)),
                "d": st.tuples(st.just("board"), st.integers(10, 20)),
            }
        ),
    ),
    examples=[
        (("a", 5, {"a": ("b", 5)}), ["a"]),
        (("a", 10, {"a": ("b", 5), "b": ("c", 4), "c": ("d", 10)}), ["a", "c"]),
        (("a", 6, {"a": ("b", 5)}), LookupError),
    ],
    oracle=cut_the_line,
    properties=[last_signer_may_spend_it],
    names={
        "signature_route": ["approval_path", "required_signers"],
        "person": ["employee", "handler"],
        "amount": ["cost", "order_total"],
        "staff": ["directory", "org_chart"],
        "above": ["later", "seniors"],
    },
)
