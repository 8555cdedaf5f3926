from typing import Any


def required_level(path: str, labels: dict[str, int], inherited: int) -> int:
    """Return the clearance needed for the field at the dotted `path`.

    A label on the exact path counts first. Next comes a label on "*." followed by the
    field's own name, which applies at any depth, the top included. With neither, the field
    needs the `inherited` level of the section around it.
    """
    if path in labels:
        return labels[path]
    field = path.rsplit(".", 1)[-1]
    return labels.get("*." + field, inherited)


def blur(value: str | int) -> str | int:
    """Return a hint of `value`.

    A number is rounded down to a multiple of 10. Text keeps its last 2 characters and has
    "#" for each of the others, but text of 3 characters or fewer becomes "#" throughout.
    """
    if isinstance(value, int):
        return value - value % 10
    if len(value) <= 3:
        return "#" * len(value)
    return value[-2:].rjust(len(value), "#")


def filter_section(
    section: dict[str, Any], prefix: str, inherited: int, labels: dict[str, int], clearance: int
) -> dict[str, Any]:
    """Return the visible part of `section`, whose fields' paths begin with `prefix`."""
    visible: dict[str, Any] = {}
    for field, value in section.items():
        path = prefix + field
        level = required_level(path, labels, inherited)
        if isinstance(value, dict):
            inside = filter_section(value, path + ".", level, labels, clearance)
            if inside:
                visible[field] = inside
        elif level <= clearance:
            visible[field] = value
        elif level == clearance + 1:
            visible[field] = blur(value)
    return visible


def redact(record: dict[str, Any], labels: dict[str, int], clearance: int) -> dict[str, Any]:
    """Return `record` as a reader with `clearance` may see it, leaving `record` unchanged.

    Fields hold text, whole numbers or sections (nested dicts). Each has a `required_level`,
    and those at the top inherit level 1. A value is shown if the clearance reaches its
    level, blurred if the clearance is one short, and otherwise left out. A section's level
    only serves as what its fields inherit; it is left out if nothing in it is visible.
    """
    return filter_section(record, "", 1, labels, clearance)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def flatten_and_rebuild(record: Any, labels: dict[str, int], clearance: int) -> dict[str, Any]:
    todo = [([k], v) for k, v in record.items()]
    out: dict[str, Any] = {}
    while todo:
        keys, item = todo.pop(0)
        if isinstance(item, dict):
            todo += [([*keys, k], v) for k, v in item.items()]
            continue
        tags = [
            t for n in range(len(keys), 0, -1) for t in (".".join(keys[:n]), f"*.{keys[n - 1]}")
        ]
        gap = next((labels[t] for t in tags if t in labels), 1) - clearance
        if gap > 1:
            continue
        if gap == 1 and isinstance(item, int):
            item = item // 10 * 10
        elif gap == 1:
            item = "".join(
                c if len(item) > 3 and i >= len(item) - 2 else "#" for i, c in enumerate(item)
            )
        node = out
        for k in keys[:-1]:
            node = node.setdefault(k, {})
        node[keys[-1]] = item
    return out


def adds_no_field(result: Any, record: Any, *_: Any) -> bool:
    return set(result) <= set(record)


scalar = st.integers(0, 99) | st.sampled_from(["al", "kim", "oslo", "x7731"])
flat = st.dictionaries(st.sampled_from(["id", "tel"]), scalar, min_size=1)
nested = st.fixed_dictionaries({"id": scalar}, optional={"tel": scalar, "kin": flat})

SPEC = Spec(
    title="Record redaction",
    description="A personnel system hides or blurs the fields that a reader is not cleared for.",
    entry=redact,
    inputs=st.tuples(
        st.fixed_dictionaries({"id": scalar, "hr": nested}, optional={"tel": scalar}),
        st.dictionaries(
            st.sampled_from(["hr", "id", "hr.id", "*.id", "*.tel", "hr.kin", "hr.kin.id", "*.kin"]),
            st.integers(0, 4),
            min_size=1,
            max_size=4,
        ),
        st.integers(0, 2),
    ),
    examples=[
        (({"id": 47, "tel": "x7731"}, {}, 0), {"id": 40, "tel": "###31"}),
        (({"id": 5, "hr": {"id": 9}}, {"hr": 3}, 1), {"id": 5}),
        (
            ({"id": "kim", "hr": {"id": 9}}, {"*.id": 2, "hr.id": 0, "hr": 4}, 1),
            {"id": "###", "hr": {"id": 9}},
        ),
    ],
    oracle=flatten_and_rebuild,
    properties=[adds_no_field],
    keeps_arguments=True,
    names={
        "redact": ["reader_view", "redact_record"],
        "blur": ["obscure", "hint_of"],
        "labels": ["markings", "sensitivity"],
        "clearance": ["reader_level", "trust"],
        "visible": ["shown", "kept"],
        "inherited": ["outer_level", "ambient"],
    },
)
