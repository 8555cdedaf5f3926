from fractions import Fraction
from math import ceil, floor


def scale_amount(amount: int, unit: str, factor: Fraction) -> int:
    """Return `amount` times `factor` as a whole number.

    The unit "each" is rounded up. A "pinch" is rounded down, but to no less than 1.
    Any other unit is rounded to the nearest whole number, with halves going up.
    """
    exact = amount * factor
    if unit == "each":
        return ceil(exact)
    if unit == "pinch":
        return max(1, floor(exact))
    return floor(exact + Fraction(1, 2))


def scale_recipe(lines: list[tuple[str, int, str]], makes: int, wanted: int) -> list[str]:
    """Rewrite a recipe that `makes` so many buns for `wanted` buns, in the same order.

    A line is (ingredient, amount, unit), and all numbers are positive. It becomes text
    such as "250 g flour", or "2 egg" for the unit "each", with its amount scaled by
    `scale_amount`.
    """
    factor = Fraction(wanted, makes)
    scaled = []
    for ingredient, amount, unit in lines:
        label = ingredient if unit == "each" else f"{unit} {ingredient}"
        scaled.append(f"{scale_amount(amount, unit, factor)} {label}")
    return scaled


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def by_remainders(lines: list[tuple[str, int, str]], makes: int, wanted: int) -> list[str]:
    scaled = []
    for ingredient, amount, unit in lines:
        whole, rest = divmod(amount * wanted, makes)
        up = {"each": rest > 0, "pinch": whole == 0}.get(unit, 2 * rest >= makes)
        scaled.append(f"{whole + up} {unit} {ingredient}".replace(" each", ""))
    return scaled


line = st.one_of(
    st.tuples(st.sampled_from(["flour", "sugar"]), st.integers(5, 500), st.just("g")),
    st.tuples(st.just("milk"), st.integers(5, 300), st.just("ml")),
    st.tuples(st.sampled_from(["egg", "lemon"]), st.integers(1, 5), st.just("each")),
    st.tuples(st.just("salt"), st.integers(1, 3), st.just("pinch")),
)

SPEC = Spec(
    title="Bakery batch",
    description="A bakery scales a recipe to the size of the day's batch.",
    entry=scale_recipe,
    inputs=st.tuples(
        st.lists(line, min_size=1, max_size=4), st.integers(1, 12), st.integers(1, 24)
    ),
    examples=[
        (([("flour", 125, "g"), ("salt", 1, "pinch")], 12, 6), ["63 g flour", "1 pinch salt"]),
        (([("milk", 100, "ml")], 6, 8), ["133 ml milk"]),
        (([("egg", 1, "each"), ("sugar", 90, "g")], 6, 8), ["2 egg", "120 g sugar"]),
    ],
    oracle=by_remainders,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[Flaw("import_error", "from math import ceil, floor", "from math import floor")],
    ),
)
