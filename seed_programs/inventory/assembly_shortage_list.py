from collections import Counter

Recipes = dict[str, tuple[int, list[tuple[str, int]]]]


def batches_for(units: int, batch_size: int) -> int:
    """Return the fewest whole batches that yield at least `units`."""
    return (units + batch_size - 1) // batch_size


def draw(part: str, units: int, shelf: dict[str, int]) -> int:
    """Take up to `units` of `part` off the `shelf`, and return how many are still lacking."""
    taken = min(units, shelf.get(part, 0))
    shelf[part] = shelf.get(part, 0) - taken
    return units - taken


def provide(part: str, units: int, recipes: Recipes, shelf: dict[str, int]) -> Counter[str]:
    """Supply `units` of `part`, updating `shelf`, and return the parts to buy.

    Stock is used first. What is lacking is bought if the part has no recipe. Otherwise it is
    made in whole batches, whose components are supplied in the same way, and the surplus goes
    on the shelf for later needs.
    """
    lacking = draw(part, units, shelf)
    if lacking == 0:
        return Counter()
    if part not in recipes:
        return Counter({part: lacking})
    batch_size, components = recipes[part]
    batches = batches_for(lacking, batch_size)
    to_buy: Counter[str] = Counter()
    for component, per_batch in components:
        to_buy.update(provide(component, batches * per_batch, recipes, shelf))
    shelf[part] += batches * batch_size - lacking
    return to_buy


def shortage_list(
    orders: list[tuple[str, int]], recipes: Recipes, stock: dict[str, int]
) -> list[tuple[str, int]]:
    """Return (part, units to buy) for all the (part, units) `orders`, sorted by part.

    `recipes` maps a part to (batch size, [(component, units per batch)]), without cycles.
    A part missing from `stock` has none. Parts that need not be bought are left out.
    The arguments are not changed.
    """
    shelf = dict(stock)
    purchases: Counter[str] = Counter()
    for part, units in orders:
        purchases += provide(part, units, recipes, shelf)
    return sorted(purchases.items())


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def level_by_level(orders: Any, recipes: Recipes, stock: dict[str, int]) -> Any:
    net = {c: sum(n for p, n in orders if p == c) - stock.get(c, 0) for c in "abcxy"}
    for code in sorted(recipes):
        while net[code] > 0:
            net[code] -= recipes[code][0]
            for child, n in recipes[code][1]:
                net[child] += n
    return [(code, n) for code, n in net.items() if n > 0]


def buys_only_raw_parts(result: Any, orders: Any, recipes: Recipes, stock: Any) -> bool:
    return all(code not in recipes and n > 0 for code, n in result)


def recipe_from(codes: str) -> st.SearchStrategy[Any]:
    return st.tuples(
        st.integers(1, 4),
        st.lists(st.tuples(st.sampled_from(codes), st.integers(1, 3)), min_size=1, max_size=2),
    )


SPEC = Spec(
    title="Assembly shortage list",
    description="A workshop explodes its bills of materials to see what it has to buy.",
    entry=shortage_list,
    inputs=st.tuples(
        st.lists(st.tuples(st.sampled_from("aabc"), st.integers(1, 7)), min_size=1, max_size=4),
        st.fixed_dictionaries(
            {"a": recipe_from("bcx"), "b": recipe_from("cxy")}, optional={"c": recipe_from("xy")}
        ),
        st.dictionaries(st.sampled_from("abcxy"), st.integers(0, 5), max_size=4),
    ),
    examples=[
        (([("a", 5)], {"a": (2, [("x", 3)])}, {"a": 2, "x": 1}), [("x", 5)]),
        (
            ([("a", 1), ("a", 3)], {"a": (4, [("y", 1), ("b", 2)]), "b": (1, [("x", 2)])}, {}),
            [("x", 4), ("y", 1)],
        ),
        (([("c", 2)], {}, {"c": 2}), []),
    ],
    oracle=level_by_level,
    properties=[buys_only_raw_parts],
    keeps_arguments=True,
    names={
        "shortage_list": ["parts_to_purchase", "material_shortages"],
        "provide": ["supply_part", "cover_need"],
        "shelf": ["on_hand", "remaining_stock"],
        "lacking": ["shortfall", "uncovered"],
        "to_buy": ["bought_in", "raw_needs"],
    },
)
