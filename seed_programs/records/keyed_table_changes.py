from typing import Any

Row = dict[str, int]


def index_rows(rows: list[Row]) -> dict[int, Row]:
    """Map each row's "id" to its other columns. Raise ValueError if an id occurs twice."""
    indexed = {}
    for row in rows:
        columns = dict(row)
        row_id = columns.pop("id")
        if row_id in indexed:
            raise ValueError("duplicate id")
        indexed[row_id] = columns
    return indexed


def changed_columns(old: Row, new: Row, slack: int) -> list[str]:
    """Return the sorted columns that only one row has, or that differ by more than `slack`."""
    changed = []
    for column in sorted(old.keys() | new.keys()):
        if column not in old or column not in new or abs(old[column] - new[column]) > slack:
            changed.append(column)
    return changed


def find_twin(columns: Row, candidates: dict[int, Row]) -> int | None:
    """Return the lowest id in `candidates` whose columns equal `columns` exactly, or None."""
    twins = [row_id for row_id, other in candidates.items() if other == columns]
    return min(twins, default=None)


def table_changes(before: list[Row], after: list[Row], slack: int) -> list[tuple[Any, ...]]:
    """List the changes from `before` to `after`, changing neither.

    Raise ValueError if either table repeats an id.
    First come the ids of `before`, ascending. One that is in both tables gives
    ("edit", id, columns) if it has changed columns. One that is gone gives ("move", id, new id)
    if it has a twin among the ids that only `after` has and no earlier move took, and otherwise
    ("drop", id). Last comes ("add", id) for each new id that no move took, ascending.
    """
    old_rows = index_rows(before)
    new_rows = index_rows(after)
    added = {row_id: row for row_id, row in new_rows.items() if row_id not in old_rows}
    changes: list[tuple[Any, ...]] = []
    for row_id in sorted(old_rows):
        if row_id in new_rows:
            edited = changed_columns(old_rows[row_id], new_rows[row_id], slack)
            if edited:
                changes.append(("edit", row_id, edited))
            continue
        twin = find_twin(old_rows[row_id], added)
        if twin is None:
            changes.append(("drop", row_id))
        else:
            changes.append(("move", row_id, twin))
            del added[twin]
    changes.extend(("add", row_id) for row_id in sorted(added))
    return changes


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def pair_by_content(before: list[Row], after: list[Row], slack: int) -> list[tuple[Any, ...]]:
    old, new = ({r["id"]: (r.get("x", 99), r.get("y", 99)) for r in t} for t in (before, after))
    if len(old) + len(new) < len(before + after):
        raise ValueError
    moves: dict[int, int] = {}
    for content in set(old.values()):
        gone = sorted(i for i in old if i not in new and old[i] == content)
        come = sorted(i for i in new if i not in old and new[i] == content)
        moves.update(zip(gone, come, strict=False))
    out: list[tuple[Any, ...]] = [("move", *pair) for pair in moves.items()]
    out += [("drop", i) for i in old if i not in new and i not in moves]
    out += [("add", i) for i in new if i not in old and i not in moves.values()]
    for i in set(old) & set(new):
        if edits := [c for n, c in enumerate("xy") if not -slack <= old[i][n] - new[i][n] <= slack]:
            out.append(("edit", i, edits))
    return sorted(out, key=lambda change: (change[0] == "add", change[1]))


def row_counts_agree(changes: list[Any], before: list[Row], after: list[Row], slack: int) -> bool:
    kinds = [change[0] for change in changes]
    return len(before) + kinds.count("add") - kinds.count("drop") == len(after)


line = st.builds(
    lambda number, cells: {"id": number, **cells},
    st.integers(0, 5),
    st.sampled_from(
        [{"x": 1}, {"x": 1}, {"x": 1}, {"x": 2}, {"x": 4}, {"y": 3, "x": 1}, {"x": 3, "y": 1}]
    ),
)
table = st.lists(line, min_size=1, max_size=4, unique_by=lambda row: row["id"])

SPEC = Spec(
    title="Changes between two tables",
    description="Two exports of a table are compared, and rows that only changed id are noticed.",
    entry=table_changes,
    inputs=st.builds(
        lambda before, after, extra, slack: (before, after + extra, slack),
        table,
        table,
        st.sampled_from([[]] * 5 + [[{"id": 0, "x": 2}]]),
        st.integers(0, 2),
    ),
    examples=[
        (([{"id": 1, "x": 1}], [{"id": 1, "x": 2, "y": 3}], 1), [("edit", 1, ["y"])]),
        (
            ([{"id": 1, "x": 1}, {"id": 2, "x": 4}], [{"id": 5, "x": 1}, {"id": 3, "x": 1}], 0),
            [("move", 1, 3), ("drop", 2), ("add", 5)],
        ),
        (([], [{"id": 1, "x": 1}, {"id": 1, "x": 2}], 0), ValueError),
    ],
    oracle=pair_by_content,
    properties=[row_counts_agree],
    keeps_arguments=True,
    names={
        "table_changes": ["diff_tables", "compare_exports"],
        "index_rows": ["rows_by_id", "build_index"],
        "slack": ["margin", "leeway"],
        "added": ["fresh", "unclaimed"],
        "row_id": ["ident", "primary_key"],
    },
)
