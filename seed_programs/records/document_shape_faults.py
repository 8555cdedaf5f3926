from collections.abc import Iterator
from typing import Any

Fault = tuple[str, str]


def check_scalar(value: Any, rule: tuple[str, int, int], path: str) -> Iterator[Fault]:
    """Check an ("int", low, high) or ("str", low, high) rule.

    A value of another type is a "type" fault. Otherwise the number, or the string's length,
    is a "low" fault below low and a "high" fault above high.
    """
    kind, low, high = rule
    if not isinstance(value, int if kind == "int" else str):
        yield path, "type"
        return
    measure = len(value) if isinstance(value, str) else value
    if measure < low:
        yield path, "low"
    elif measure > high:
        yield path, "high"


def check_fields(record: dict[str, Any], shape: dict[str, Any], path: str) -> Iterator[Fault]:
    """Check the fields that `shape` names, in its order, and then report the others, sorted.

    A name that ends in "?" is optional, and the mark is not part of the name. A field that is
    absent or None is "missing" unless optional. A field that `shape` lacks is "unknown".
    """
    known = set()
    for label, rule in shape.items():
        name = label.removesuffix("?")
        known.add(name)
        if record.get(name) is not None:
            yield from check(record[name], rule, f"{path}.{name}")
        elif name == label:
            yield f"{path}.{name}", "missing"
    for name in sorted(record.keys() - known):
        yield f"{path}.{name}", "unknown"


def check(value: Any, rule: Any, path: str) -> Iterator[Fault]:
    """Check `value` against a scalar rule, a dict of field rules, or a list of one rule.

    A list rule applies its rule to every item in turn. A value that is not the dict or list
    that its rule calls for is one "type" fault.
    """
    if isinstance(rule, tuple):
        yield from check_scalar(value, rule, path)
    elif type(value) is not type(rule):
        yield path, "type"
    elif isinstance(rule, dict):
        yield from check_fields(value, rule, path)
    else:
        for index, item in enumerate(value):
            yield from check(item, rule[0], f"{path}[{index}]")


def find_faults(document: Any, schema: Any) -> list[Fault]:
    """Return the first 4 (path, fault) pairs, or all if there are fewer.

    Paths start with "$", and add ".name" for a field and "[i]" for a list item, from 0.
    """
    return list(check(document, schema, "$"))[:4]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def with_a_stack(document: Any, schema: Any) -> list[Fault]:
    faults = []
    todo = [(document, schema, "$")]
    while todo:
        v, r, p = todo.pop()
        wanted = r[0] if type(r) is tuple else type(r).__name__
        if type(r) is str:
            faults.append((p, r))
        elif type(v).__name__ != wanted:
            faults.append((p, "type"))
        elif wanted == "list":
            todo += [(x, r[0], f"{p}[{i}]") for i, x in enumerate(v)][::-1]
        elif wanted == "dict":
            todo += [
                (0, "unknown", f"{p}.{n}") for n in sorted(v)[::-1] if not {n, n + "?"} & set(r)
            ]
            for n in reversed(r):
                x = v.get(n[0])
                if x is not None or "?" not in n:
                    todo.append((x, "missing" if x is None else r[n], f"{p}.{n[0]}"))
        elif (size := v if wanted == "int" else len(v)) not in range(r[1], r[2] + 1):
            faults.append((p, "high" if size > r[2] else "low"))
    return faults[:4]


def paths_are_distinct(faults: list[Fault], document: Any, schema: Any) -> bool:
    return len(dict(faults)) == len(faults) <= 4


def shapes(rule: st.SearchStrategy[Any], most: int) -> st.SearchStrategy[Any]:
    labels = st.sampled_from(["a", "b", "c", "a?", "b?"])
    return st.lists(
        st.tuples(labels, rule), min_size=1, max_size=most, unique_by=lambda f: f[0][0]
    ).map(dict)


def near(draw: st.DrawFn, rule: Any) -> Any:
    if draw(st.integers(0, 7)) == 7:
        return draw(st.sampled_from([None, 2, "x", [1]]))
    if isinstance(rule, tuple):
        return draw(st.integers(0, 4)) * (1 if rule[0] == "int" else "x")
    if isinstance(rule, list):
        return [near(draw, rule[0]) for _ in range(draw(st.integers(0, 3)))]
    fields = {n[0]: near(draw, r) for n, r in rule.items() if draw(st.integers(0, 4)) < 4}
    return dict.fromkeys(draw(st.sampled_from(["", "", "y", "zy"])), 1) | fields


@st.composite
def submissions(draw: st.DrawFn) -> tuple[Any, Any]:
    schema = draw(schemas)
    return near(draw, schema), schema


scalar = st.tuples(st.sampled_from(["int", "str"]), st.integers(1, 2), st.integers(2, 3))
schemas = shapes(scalar | (scalar | shapes(scalar, 1)).map(lambda r: [r]) | shapes(scalar, 2), 3)

SPEC = Spec(
    title="Document shape faults",
    description="An API checks a nested document against a schema, and says where it goes wrong.",
    entry=find_faults,
    inputs=submissions(),
    examples=[
        (
            ({"a": [1, 4, "x"]}, {"a": [("int", 2, 3)]}),
            [("$.a[0]", "low"), ("$.a[1]", "high"), ("$.a[2]", "type")],
        ),
        (
            ({"z": 1, "b": None}, {"b?": ("str", 1, 2), "a": ("int", 1, 2)}),
            [("$.a", "missing"), ("$.z", "unknown")],
        ),
        (({"a": "xx"}, {"a": ("str", 2, 2)}), []),
        (([1], {"a": ("int", 1, 2)}), [("$", "type")]),
    ],
    oracle=with_a_stack,
    properties=[paths_are_distinct],
    names={
        "find_faults": ["validate_document", "list_faults"],
        "check_fields": ["check_record", "field_faults"],
        "document": ["payload", "body"],
        "measure": ["magnitude", "amount"],
        "known": ["declared", "expected"],
    },
)
