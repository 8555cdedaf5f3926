from typing import Any


def prune(record: dict[str, Any], required: list[str]) -> dict[str, Any]:
    """Return `record` without its blank fields, leaving the argument unchanged.

    Nested dicts are pruned first. A field is blank if it is None, "" or an empty dict;
    0 is not. A field whose name is in `required` stays even when blank, at any depth.
    """
    if not record:
        return {}
    kept = {}
    for name, value in record.items():
        cleaned = prune(value, required) if isinstance(value, dict) else value
        if name in required or cleaned not in (None, "", {}):
            kept[name] = cleaned
    return kept


# ---- spec ----
import copy

from hypothesis import strategies as st

from buglab.spec import Spec


def sweep_upward(record: dict[str, Any], required: list[str]) -> dict[str, Any]:
    levels = [copy.deepcopy(record)]
    for level in levels:
        levels.extend(v for v in level.values() if isinstance(v, dict))
    for level in reversed(levels):
        for name in set(level) - set(required):
            if not level[name] and level[name] != 0:
                del level[name]
    return levels[0]


def required_fields_stay(kept: dict[str, Any], record: dict[str, Any], required: list[str]) -> bool:
    return set(record) & set(required) <= set(kept) <= set(record)


field = st.sampled_from("abcd")
leaf = st.sampled_from([None, "", 0, 7, "x"])
branch = st.dictionaries(field, leaf | st.dictionaries(field, leaf, max_size=2), max_size=2)

SPEC = Spec(
    title="Prune blank fields",
    description="A form's answers lose their empty fields before they are stored.",
    entry=prune,
    inputs=st.tuples(
        st.dictionaries(field, leaf | branch, min_size=1), st.lists(field, max_size=2)
    ),
    examples=[
        (({"a": 0, "b": "", "c": {"d": None}}, []), {"a": 0}),
        (({"c": {"d": None, "a": ""}}, ["d"]), {"c": {"d": None}}),
        (({"a": {"b": ""}}, ["a"]), {"a": {}}),
    ],
    oracle=sweep_upward,
    properties=[required_fields_stay],
    keeps_arguments=True,
    names={
        "prune": ["drop_blanks", "compact"],
        "record": ["document", "answers"],
        "required": ["protected", "mandatory"],
        "kept": ["result", "output"],
        "cleaned": ["trimmed", "content"],
    },
)
