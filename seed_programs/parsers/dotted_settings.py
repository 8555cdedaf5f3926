from typing import Any


def flatten_settings(node: Any, path: str) -> list[str]:
    """Return a "path=value" line for each scalar in nested dicts and lists.

    `path` names `node`. A dict entry adds ".key" to it and a list item adds "[index]",
    counting from 0. Keys come in sorted order. None and empty containers give no line.
    """
    if node is None:
        return []
    if isinstance(node, dict):
        children = [(f"{path}.{label}", node[label]) for label in sorted(node)]
    elif isinstance(node, list):
        children = [(f"{path}[{index}]", item) for index, item in enumerate(node)]
    else:
        return [f"{path}={node}"]
    lines: list[str] = []
    for child_path, child in children:
        lines.extend(flatten_settings(child, child_path))
    return lines


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def walk_then_sort(node: Any, path: str) -> list[str]:
    queue: list[tuple[tuple[Any, ...], Any]] = [((), node)]
    leaves = []
    for trail, value in queue:
        if type(value) is dict:
            queue.extend(((*trail, k), v) for k, v in value.items())
        elif type(value) is list:
            queue.extend(((*trail, k), v) for k, v in enumerate(value))
        elif value is not None:
            leaves.append((trail, value))
    return [
        path + "".join(f"[{k}]" if type(k) is int else f".{k}" for k in trail) + f"={value}"
        for trail, value in sorted(leaves)
    ]


def all_under_the_root(result: list[str], node: Any, path: str) -> bool:
    return all(line.startswith(path) and line.count("=") == 1 for line in result)


scalars = st.sampled_from([0, 1, 80, "on", "", None, False])
labels = st.sampled_from(["db", "a", "log", "z"])
branches = scalars | st.lists(scalars, max_size=3) | st.dictionaries(labels, scalars, max_size=2)

SPEC = Spec(
    title="Flat settings",
    description="Lists a nested configuration as flat lines that are easy to compare.",
    entry=flatten_settings,
    inputs=st.tuples(
        st.dictionaries(labels, branches, min_size=1, max_size=3)
        | st.lists(branches, min_size=1, max_size=3),
        st.sampled_from(["app", "c"]),
    ),
    examples=[
        (({"z": 0, "a": [None, "on"]}, "c"), ["c.a[1]=on", "c.z=0"]),
        (([{}, {"db": 80}], "app"), ["app[1].db=80"]),
        (({"a": None}, "c"), []),
    ],
    oracle=walk_then_sort,
    properties=[all_under_the_root],
    names={
        "flatten_settings": ["flat_lines", "dump_settings"],
        "node": ["tree", "config"],
        "children": ["entries", "members"],
        "lines": ["output", "flat"],
        "child_path": ["subpath", "full_name"],
    },
)
