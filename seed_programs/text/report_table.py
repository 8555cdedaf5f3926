def is_number(cell: str) -> bool:
    """Tell whether `cell` is one or more digits, with an optional "-" in front."""
    return cell.removeprefix("-").isdigit()


def clip(cell: str, limit: int) -> str:
    """Return `cell` if it has at most `limit` characters, else cut to exactly that many.

    A number that is too long becomes all "#". Other text keeps its start and ends in "~".
    """
    if len(cell) <= limit:
        return cell
    if is_number(cell):
        return "#" * limit
    return cell[: limit - 1] + "~"


def render_column(cells: list[str], limit: int) -> list[str]:
    """Return the heading `cells[0]`, a rule of "=" and the other cells, all equally wide.

    The width is that of the widest clipped cell. The column, heading too, is aligned
    right if more than half of the non-empty cells under the heading are numbers before
    clipping, and left otherwise.
    """
    filled = [cell for cell in cells[1:] if cell]
    numbers = sum(is_number(cell) for cell in filled)
    clipped = [clip(cell, limit) for cell in cells]
    width = max(len(cell) for cell in clipped)
    if 2 * numbers > len(filled):
        aligned = [cell.rjust(width) for cell in clipped]
    else:
        aligned = [cell.ljust(width) for cell in clipped]
    return [aligned[0], "=" * width, *aligned[1:]]


def render_table(headings: list[str], rows: list[list[str]], limit: int) -> list[str]:
    """Return the lines of a table with one column for each of the non-empty `headings`.

    Short rows are filled with empty cells and surplus cells are ignored. Cells are clipped
    to `limit`, which is at least 2. Columns are joined by "|", and lines lose their
    trailing spaces. There is at least one heading.
    """
    columns = []
    for index, heading in enumerate(headings):
        cells = [heading]
        for row in rows:
            cells.append(row[index] if index < len(row) else "")
        columns.append(render_column(cells, limit))
    return ["|".join(parts).rstrip() for parts in zip(*columns, strict=True)]


# ---- spec ----
import re
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def with_format_specs(headings: list[str], rows: list[list[str]], limit: int) -> list[str]:
    grid = [(r + [""] * 3)[: len(headings)] for r in [headings, *rows]]
    sizes = [min(limit, max(len(r[c]) for r in grid)) for c in range(len(headings))]
    out = []
    for r in grid:
        line = []
        for c, entry in enumerate(r):
            votes = sum(1 if re.fullmatch(r"-?\d+", x[c]) else -1 for x in grid[1:] if x[c])
            if entry[limit:]:
                entry = (
                    f"{'':#<{limit}}" if re.fullmatch(r"-?\d+", entry) else f"{entry:.{limit - 1}}~"
                )
            line.append(format(entry, (">" if votes > 0 else "<") + str(sizes[c])))
        out.append("|".join(line).rstrip())
    return [out[0], "|".join("=" * n for n in sizes), *out[1:]]


def rule_is_widest(result: list[str], headings: list[str], rows: list[Any], limit: int) -> bool:
    return len(result) == len(rows) + 2 and len(result[1]) == max(map(len, result))


SPEC = Spec(
    title="Report table",
    description="Prints rows as a plain-text table, with numeric columns aligned right.",
    entry=render_table,
    inputs=st.tuples(
        st.lists(st.sampled_from(["id", "item", "n", "amount"]), min_size=1, max_size=3),
        st.lists(
            st.lists(
                st.sampled_from(["7", "-12", "tea", "", "12345", "coffee", "-", "40"]),
                min_size=1,
                max_size=3,
            ),
            max_size=4,
        ),
        st.integers(2, 6),
    ),
    examples=[
        (
            (["item", "n"], [["coffee", "-12"], ["tea"]], 4),
            ["item|  n", "====|===", "cof~|-12", "tea |"],
        ),
        ((["n"], [["12345", "x"], ["-"]], 3), ["n", "===", "###", "-"]),
        ((["id"], [], 2), ["id", "=="]),
    ],
    oracle=with_format_specs,
    properties=[rule_is_widest],
    names={
        "render_table": ["format_table", "table_lines"],
        "render_column": ["format_column", "column_lines"],
        "headings": ["titles", "header"],
        "limit": ["max_width", "cap"],
        "clipped": ["shortened", "fitted"],
        "aligned": ["padded", "justified"],
    },
)
