from typing import Any


def gross_weight(item: int | list[Any], tare: int) -> int:
    """Return the weight in grams of `item`: an article's weight, or a carton listing items.

    A carton adds `tare` grams to its contents, or twice that if they weigh over 50 grams.
    A carton whose contents weigh nothing is thrown away and weighs 0.
    """
    if isinstance(item, int):
        return item
    contents = sum(gross_weight(inner, tare) for inner in item)
    if contents == 0:
        return 0
    walls = 2 if contents > 50 else 1
    return contents + walls * tare


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def read_the_brackets(item: Any, tare: int) -> int:
    stack = [0]
    for token in repr(item).replace("[", "[ ").replace("]", " ]").replace(",", "").split():
        if token == "[":
            stack.append(0)
        elif token == "]":
            load = stack.pop()
            stack[-1] += load + tare * ((load > 0) + (load > 50))
        else:
            stack[-1] += int(token)
    return stack[0]


def tare_only_adds(result: int, item: Any, tare: int) -> bool:
    return result >= read_the_brackets(item, 0)


article = st.integers(0, 30) | st.sampled_from([1, 20, 25, 30, 50, 51])
small_carton = st.lists(article, max_size=3)

SPEC = Spec(
    title="Nested carton weight",
    description="A packing station weighs cartons within cartons. Heavy loads need double walls.",
    entry=gross_weight,
    inputs=st.tuples(
        st.lists(
            article | small_carton | st.lists(small_carton, max_size=2), min_size=1, max_size=4
        ),
        st.integers(1, 9),
    ),
    examples=[(([20, 30], 4), 54), (([[20, 30], []], 4), 62), ((7, 4), 7), (([[], [0]], 4), 0)],
    oracle=read_the_brackets,
    properties=[tare_only_adds],
    names={
        "gross_weight": ["packed_weight", "shipping_grams"],
        "item": ["parcel", "node"],
        "tare": ["carton_grams", "empty_weight"],
        "contents": ["net_weight", "payload"],
        "walls": ["layers", "plies"],
    },
    variants=[
        Variant(
            replace={"over 50 grams": "50 grams or more", "> 50": ">= 50"},
            examples=[(([20, 30], 4), 58), (([49], 4), 53)],
        ),
        Variant(
            replace={"over 50 grams": "over 30 grams", "> 50": "> 30"},
            examples=[(([30], 4), 34), (([31], 4), 39)],
        ),
    ],
)
