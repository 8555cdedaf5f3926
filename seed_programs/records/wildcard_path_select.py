from typing import Any


def select(node: Any, path: list[str]) -> list[Any]:
    """Return the values that `path` reaches from `node`, in document order.

    The step "*" enters every item of a list, and any other step enters that key of a dict.
    A step that does not apply reaches nothing. An empty path reaches `node` itself.
    """
    if not path:
        return [node]
    step, rest = path[0], path[1:]
    found = []
    if step == "*" and isinstance(node, list):
        for child in node:
            found.extend(select(child, rest))
    elif step != "*" and isinstance(node, dict) and step in node:
        found = select(node[step], rest)
    return found


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def level_by_level(node: Any, path: list[str]) -> list[Any]:
    level = [node]
    for step in path:
        if step == "*":
            level = [item for n in level if type(n) is list for item in n]
        else:
            level = [v for n in level if type(n) is dict for k, v in n.items() if k == step]
    return level


def only_stars_multiply(found: list[Any], node: Any, path: list[str]) -> bool:
    return "*" in path or len(found) <= 1


leaf = st.integers(0, 9)
cell = leaf | st.lists(leaf, min_size=1, max_size=3)
row = st.fixed_dictionaries({"a": cell}, optional={"b": cell, "*": leaf})
rows = st.lists(row | cell, min_size=1, max_size=4)
tail = st.sampled_from(["*a", "*a", "*b", "*a*", "**", "*", "a"])

SPEC = Spec(
    title="Wildcard path selection",
    description="A query picks values out of nested data by a path of keys and wildcards.",
    entry=select,
    inputs=st.tuples(rows, tail.map(list))
    | st.tuples(st.fixed_dictionaries({"b": rows}), tail.map(lambda t: ["b", *t])),
    examples=[
        (([{"a": 1}, {"b": 2}, 3, {"a": [4]}], ["*", "a"]), [1, [4]]),
        (({"b": [[1, 2], [3]]}, ["b", "*", "*"]), [1, 2, 3]),
        (({"*": 1}, ["*"]), []),
        ((5, []), [5]),
    ],
    oracle=level_by_level,
    properties=[only_stars_multiply],
    names={
        "select": ["pluck", "values_at"],
        "node": ["data", "tree"],
        "path": ["route", "selector"],
        "rest": ["remaining", "deeper"],
        "found": ["matches", "reached"],
    },
)
