def has_heir(children: dict[str, list[str]], dead: list[str], person: str) -> bool:
    """Return whether `person` is alive or has a living descendant."""
    if person not in dead:
        return True
    return any(has_heir(children, dead, child) for child in children.get(person, []))


def even_parts(amount: int, count: int) -> list[int]:
    """Split `amount` into `count` whole parts; the first ones get a leftover unit each."""
    base, leftover = divmod(amount, count)
    return [base + 1 if place < leftover else base for place in range(count)]


def pass_down(
    children: dict[str, list[str]], dead: list[str], person: str, amount: int
) -> dict[str, int]:
    """Return who gets what when `amount` goes to `person`, for whom `has_heir` holds.

    The living keep what they get, even 0. A dead person's amount is split in `even_parts`
    among those children, in listed order, who are alive or have a living descendant.
    """
    if person not in dead:
        return {person: amount}
    branches = [child for child in children[person] if has_heir(children, dead, child)]
    shares: dict[str, int] = {}
    for child, part in zip(branches, even_parts(amount, len(branches)), strict=True):
        shares.update(pass_down(children, dead, child, part))
    return shares


def settle_estate(
    children: dict[str, list[str]], dead: list[str], owner: str, estate: int, married: bool
) -> dict[str, int]:
    """Return each heir's share of the `estate` of `owner`, who is among the `dead`.

    `children` is a family tree; a person without an entry has none. If the owner has no
    living descendant, everything goes to "spouse" if `married`, and otherwise to "state".
    With descendants, a spouse takes the first 100, or all if there is less, and half of the
    rest, rounded down. What remains is passed down from the owner. Shares of 0 are listed too.
    """
    if not has_heir(children, dead, owner):
        return {"spouse" if married else "state": estate}
    shares = {}
    if married:
        legacy = min(estate, 100)
        shares["spouse"] = legacy + (estate - legacy) // 2
        estate -= shares["spouse"]
    shares.update(pass_down(children, dead, owner, estate))
    return shares


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def deal_out_coins(
    children: Any, dead: list[str], owner: str, estate: int, married: bool
) -> dict[str, int]:
    lines = set("abcdefg") - set(dead)
    for _ in children:
        lines |= {parent for parent in children if lines.intersection(children[parent])}
    if owner not in lines:
        return {["state", "spouse"][married]: estate}
    purse = {owner: estate}
    if married:
        purse["spouse"] = min(estate, (estate + 100) // 2)
        purse[owner] -= purse["spouse"]
    while late := sorted(purse.keys() & set(dead)):
        coins = range(purse.pop(late[0]))
        kin = [child for child in children[late[0]] if child in lines]
        purse |= {child: len(coins[i :: len(kin)]) for i, child in enumerate(kin)}
    return purse


def all_goes_to_the_living(
    result: dict[str, int], children: Any, dead: Any, owner: str, estate: int, married: bool
) -> bool:
    return sum(result.values()) == estate and not result.keys() & set(dead)


@st.composite
def families(draw: st.DrawFn) -> tuple[Any, ...]:
    children: dict[str, list[str]] = {}
    people = ["a", *draw(st.permutations("bcdefg"))[: draw(st.integers(1, 6))]]
    for place in range(1, len(people)):
        children.setdefault(draw(st.sampled_from(people[:place][:3])), []).append(people[place])
    dead = ["a", *(person for person in people[1:] if draw(st.booleans()))]
    return (
        children,
        dead,
        "a",
        draw(st.integers(90, 130) | st.integers(0, 400)),
        draw(st.booleans()),
    )


SPEC = Spec(
    title="Estate without a will",
    description="An estate is divided between a spouse and the branches of a family tree.",
    entry=settle_estate,
    inputs=families(),
    examples=[
        (
            ({"a": ["b", "c"], "b": ["d", "e"]}, ["a", "b"], "a", 101, False),
            {"d": 26, "e": 25, "c": 50},
        ),
        (({"a": ["b", "c"]}, ["a", "b"], "a", 121, True), {"spouse": 110, "c": 11}),
        (({"a": ["b"]}, ["a", "b"], "a", 50, False), {"state": 50}),
        (({"a": ["b"]}, ["a"], "a", 60, True), {"spouse": 60, "b": 0}),
    ],
    oracle=deal_out_coins,
    properties=[all_goes_to_the_living],
    names={
        "settle_estate": ["divide_estate", "heir_shares"],
        "has_heir": ["line_survives", "can_inherit"],
        "dead": ["deceased", "departed"],
        "branches": ["lines", "stems"],
        "legacy": ["fixed_sum", "first_slice"],
    },
)
