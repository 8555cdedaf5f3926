def raw_ingredients(item: str, recipes: dict[str, list[str]]) -> set[str]:
    """Return the raw ingredients that end up in `item`.

    An item without a recipe is raw, and is its own only ingredient. A recipe lists raw
    ingredients and items with recipes of their own, and never leads back to itself.
    """
    if item not in recipes:
        return {item}
    found: set[str] = set()
    for part in recipes[item]:
        found |= raw_ingredients(part, recipes)
    return found


def warnings_for(dish: str, recipes: dict[str, list[str]], allergens: list[str]) -> list[str]:
    """Return the `allergens` among the `raw_ingredients` of `dish`, sorted, each once."""
    return sorted(raw_ingredients(dish, recipes).intersection(allergens))


def menu_warnings(
    menu: list[str], recipes: dict[str, list[str]], allergens: list[str]
) -> dict[str, list[str]]:
    """Map each dish on `menu` to its warnings, leaving out the dishes that have none."""
    warnings = {dish: warnings_for(dish, recipes, allergens) for dish in menu}
    return {dish: found for dish, found in warnings.items() if found}


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def spread_upwards(
    menu: list[str], recipes: dict[str, list[str]], allergens: list[str]
) -> dict[str, list[str]]:
    warnings: dict[str, list[str]] = {}
    for allergen in sorted(set(allergens)):
        tainted = {allergen}
        for _ in recipes:
            tainted |= {item for item, parts in recipes.items() if tainted & set(parts)}
        for dish in sorted(tainted & set(menu)):
            warnings.setdefault(dish, []).append(allergen)
    return warnings


RAW = ["egg", "milk", "nut", "oil"]


def some_of(names: list[str]) -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from(names), min_size=1, max_size=3, unique=True)


SPEC = Spec(
    title="Menu allergens",
    description="A restaurant prints beside each dish the allergens that it contains.",
    entry=menu_warnings,
    inputs=st.tuples(
        some_of(["pie", "tart", "dough", "milk"]),
        st.fixed_dictionaries(
            {
                "pie": some_of(["tart", "dough", *RAW]),
                "tart": some_of(["dough", *RAW]),
                "dough": some_of(RAW),
            }
        ),
        some_of(RAW),
    ),
    examples=[
        ((["flan", "oil"], {"flan": ["milk", "egg"]}, ["egg", "milk"]), {"flan": ["egg", "milk"]}),
        ((["milk"], {}, ["milk", "nut"]), {"milk": ["milk"]}),
        (
            (["pie"], {"pie": ["dough", "nut"], "dough": ["egg", "oil"]}, ["nut", "egg"]),
            {"pie": ["egg", "nut"]},
        ),
    ],
    oracle=spread_upwards,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[
            Flaw("recursion_error", "found |= raw_ingredients(part, recipes)", "found.add(part)")
        ],
    ),
)
