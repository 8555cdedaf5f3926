def pick_part(
    part: str,
    wanted: int,
    stock: dict[str, int],
    newer: dict[str, str],
) -> list[int]:
    """Return the units taken of `part` and of each successive replacement, in order.

    `newer` maps a part to its replacement, without cycles. Older stock is used up first; a
    part missing from `stock` has none. The list ends once `wanted` (positive) units are
    taken. Raise LookupError if they cannot be.
    """
    available = stock.get(part, 0)
    if available >= wanted:
        return [wanted]
    if part not in newer:
        raise LookupError("not enough stock")
    later = pick_part(newer[part], wanted - available, stock, newer)
    return [available, *later]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def unit_by_unit(part: str, wanted: int, stock: dict[str, int], newer: dict[str, str]) -> Any:
    line = [part]
    while line[-1] in newer:
        line.append(newer[line[-1]])
    units = [i for i, code in enumerate(line) for _ in range(stock.get(code, 0))][:wanted]
    if len(units) < wanted:
        raise LookupError
    return [units.count(i) for i in range(units[-1] + 1)]


def takes_what_is_wanted(result: list[int], part: str, wanted: int, stock: Any, newer: Any) -> bool:
    return sum(result) == wanted and result[-1] > 0


SPEC = Spec(
    title="Picking superseded parts",
    description="A spares counter sells off old part numbers before those that replace them.",
    entry=pick_part,
    inputs=st.tuples(
        st.sampled_from("aab"),
        st.integers(1, 9),
        st.fixed_dictionaries(
            {"b": st.integers(0, 5), "d": st.integers(2, 9)},
            optional={"a": st.integers(0, 4), "c": st.integers(0, 4)},
        ),
        st.fixed_dictionaries(
            {"a": st.sampled_from("bc"), "b": st.sampled_from("cd")}, optional={"c": st.just("d")}
        ),
    ),
    examples=[
        (("a", 5, {"a": 2, "c": 9}, {"a": "b", "b": "c"}), [2, 0, 3]),
        (("a", 2, {"a": 2, "b": 1}, {"a": "b"}), [2]),
        (("a", 3, {"a": 2}, {}), LookupError),
    ],
    oracle=unit_by_unit,
    properties=[takes_what_is_wanted],
    names={
        "pick_part": ["draw_spares", "take_units"],
        "wanted": ["quantity", "demand"],
        "stock": ["on_hand", "shelf"],
        "newer": ["replaced_by", "successors"],
        "available": ["in_bin", "held"],
    },
)
