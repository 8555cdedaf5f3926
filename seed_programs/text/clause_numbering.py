from typing import Any


def number_clauses(clauses: list[Any], prefix: str) -> list[str]:
    """Return a line "label title" per clause, each before its subclauses.

    A clause is (title, subclauses). Its label is `prefix`, its number among its siblings
    from 1, and a dot; that label is the prefix of its subclauses. A clause whose title
    starts with "%" is left out, subclauses too, and takes no number.
    """
    lines = []
    number = 0
    for caption, children in clauses:
        if caption.startswith("%"):
            continue
        number += 1
        label = f"{prefix}{number}."
        lines.append(f"{label} {caption}")
        lines.extend(number_clauses(children, label))
    return lines


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def level_by_level(clauses: list[Any], prefix: str) -> list[str]:
    queue: list[tuple[list[int], str, list[Any]]] = [([], "", clauses)]
    for trail, _, below in queue:
        shown = [c for c in below if c[0][:1] != "%"]
        queue.extend(([*trail, n], c[0], c[1]) for n, c in enumerate(shown, 1))
    return [prefix + ".".join(map(str, trail)) + ". " + t for trail, t, _ in sorted(queue[1:])]


def labels_differ(result: list[str], clauses: list[Any], prefix: str) -> bool:
    return len({line.split()[0] for line in result}) == len(result)


def level(below: Any, least: int, most: int) -> Any:
    return st.lists(
        st.tuples(st.sampled_from(["Pay", "Term", "%Old", "5%", "Use"]), below),
        min_size=least,
        max_size=most,
    )


SPEC = Spec(
    title="Clause numbering",
    description="Numbers the nested clauses of a contract, skipping those commented out.",
    entry=number_clauses,
    inputs=st.tuples(
        level(level(level(st.builds(list), 0, 1), 0, 2), 1, 3), st.sampled_from(["", "A", "B."])
    ),
    examples=[
        (([("Pay", [("5%", [])]), ("Use", [])], ""), ["1. Pay", "1.1. 5%", "2. Use"]),
        (([("%Old", [("Pay", [])]), ("Term", [])], "A"), ["A1. Term"]),
        (([], "A"), []),
    ],
    oracle=level_by_level,
    properties=[labels_differ],
    names={
        "number_clauses": ["outline_lines", "numbered_outline"],
        "clauses": ["siblings", "sections"],
        "number": ["ordinal", "counter"],
        "label": ["tag", "reference"],
        "children": ["nested", "subclauses"],
    },
)
