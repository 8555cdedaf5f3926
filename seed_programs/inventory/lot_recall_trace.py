from collections import defaultdict


def recall_scope(
    uses: list[tuple[int, int]], shipped: dict[int, int], cleared: list[int], suspect: int
) -> tuple[int, int]:
    """Return (lots recalled, their shipped units) when lot `suspect` is contaminated.

    Each of `uses` is (ingredient lot, lot made from it). The suspect lot is always recalled,
    and so is every lot made from a recalled lot, unless it is in `cleared`. Each lot counts
    once. `shipped` maps a lot to its shipped units; a missing lot has none.
    Must handle chains 20,000 lots deep.
    """
    safe = set(cleared)
    made_into = defaultdict(list)
    for ingredient, product in uses:
        if product not in safe:
            made_into[ingredient].append(product)
    recalled = {suspect}
    pending = [suspect]
    while pending:
        for product in made_into[pending.pop()]:
            if product not in recalled:
                recalled.add(product)
                pending.append(product)
    return len(recalled), sum(shipped.get(lot, 0) for lot in recalled)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def follow_down(
    uses: list[tuple[int, int]], shipped: dict[int, int], cleared: list[int], suspect: int
) -> tuple[int, int]:
    made_into = defaultdict(list)
    for ingredient, product in uses:
        made_into[ingredient].append(product)
    recalled = set()

    def trace(lot: int) -> int:
        """Recall `lot` and what was made from it, and return the units that this adds."""
        recalled.add(lot)
        units = shipped.get(lot, 0)
        for product in made_into[lot]:
            if product not in recalled and product not in cleared:
                units += trace(product)
        return units

    total = trace(suspect)
    return len(recalled), total


def sweep_until_stable(uses: Any, shipped: Any, cleared: Any, suspect: int) -> tuple[int, int]:
    bad = {suspect}
    for _ in uses:
        bad |= {b for a, b in uses if a in bad} - set(cleared)
    return len(bad), sum(n for code, n in shipped.items() if code in bad)


def includes_the_suspect(result: Any, uses: Any, shipped: Any, cleared: Any, suspect: int) -> bool:
    return bool(result[0] >= 1 and result[1] >= shipped.get(suspect, 0))


SPEC = Spec(
    title="Lot recall",
    description="A food plant traces a contaminated lot through everything made from it.",
    entry=recall_scope,
    inputs=st.tuples(
        st.lists(
            st.builds(lambda a, gap: (a, a + gap), st.integers(0, 3), st.integers(1, 2)),
            min_size=2,
            max_size=9,
        ),
        st.dictionaries(st.integers(0, 5), st.integers(1, 30), min_size=2, max_size=5),
        st.lists(st.integers(0, 5), max_size=2),
        st.integers(0, 2),
    ),
    examples=[
        (([(0, 1), (0, 2), (1, 2)], {1: 5, 2: 7}, [], 0), (3, 12)),
        (([(0, 1), (1, 2)], {0: 3, 2: 7}, [0, 1], 0), (1, 3)),
        (([(0, 1)], {0: 4}, [], 1), (1, 0)),
    ],
    oracle=sweep_until_stable,
    properties=[includes_the_suspect],
    large=[
        ("[(i, i + 1) for i in range(19_999)], {5: 3, 19_999: 4}, [], 0", (20_000, 7)),
        ("[(i + 1, i) for i in range(19_999)], {0: 9, 7_000: 2}, [99], 19_999", (19_900, 2)),
    ],
    naive={recall_scope: follow_down},
    names={
        "recall_scope": ["trace_recall", "recall_size"],
        "uses": ["batch_links", "consumption"],
        "suspect": ["source_lot", "tainted"],
        "made_into": ["products_of", "downstream"],
        "recalled": ["affected", "withdrawn"],
    },
)
