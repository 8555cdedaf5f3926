def break_down(pieces: int, levels: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Express `pieces` as (unit, count) pairs, using the biggest units possible.

    `levels` lists (unit, size) from small to big: the first holds size pieces, each later one
    holds size of the unit before it. The result goes from big to small, calls single pieces
    "each", and omits counts of zero.
    """
    if pieces == 0:
        return []
    if not levels:
        return [("each", pieces)]
    unit, size = levels[0]
    packs, loose = divmod(pieces, size)
    bigger = break_down(packs, levels[1:])
    named = [(unit if name == "each" else name, count) for name, count in bigger]
    return [*named, ("each", loose)] if loose else named


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def biggest_first(pieces: int, levels: list[tuple[str, int]]) -> list[tuple[str, int]]:
    holds = [("each", 1)]
    for label, factor in levels:
        holds.append((label, holds[-1][1] * factor))
    rows = []
    for label, content in reversed(holds):
        if pieces >= content:
            rows.append((label, pieces // content))
            pieces %= content
    return rows


def counts_are_positive(result: Any, pieces: int, levels: Any) -> bool:
    return all(row[1] > 0 for row in result)


SPEC = Spec(
    title="Packaging breakdown",
    description="A pick list shows a quantity in packaging units, each with its own name.",
    entry=break_down,
    inputs=st.tuples(
        st.integers(0, 150),
        st.lists(st.integers(2, 6), max_size=3).map(
            lambda sizes: list(zip(["box", "case", "pallet"], sizes, strict=False))
        ),
    ),
    examples=[
        ((31, [("box", 6), ("case", 4)]), [("case", 1), ("box", 1), ("each", 1)]),
        ((48, [("box", 6), ("case", 4)]), [("case", 2)]),
        ((5, []), [("each", 5)]),
        ((0, [("box", 2)]), []),
    ],
    oracle=biggest_first,
    properties=[counts_are_positive],
    names={
        "break_down": ["in_pack_units", "split_quantity"],
        "pieces": ["quantity", "amount"],
        "levels": ["hierarchy", "pack_sizes"],
        "loose": ["leftover", "singles"],
        "bigger": ["upper", "packed"],
    },
)
