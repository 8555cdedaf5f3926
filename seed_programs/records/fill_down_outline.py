import copy


def fill_down(rows: list[list[str]]) -> list[list[str]]:
    """Return the table with each row's leading "" cells filled from the filled row above.

    A row's blanks after its first non-blank cell stay blank, and the first row stays as it
    is. All rows have the same length. `rows` is not changed.
    """
    table = copy.deepcopy(rows)
    for index in range(1, len(table)):
        above = table[index - 1]
        for column, cell in enumerate(table[index]):
            if cell:
                break
            table[index][column] = above[column]
    return table


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def look_upward(rows: list[list[str]]) -> list[list[str]]:
    def source(r: int, c: int) -> int:
        return max((i for i in range(r + 1) if any(rows[i][: c + 1])), default=0)

    return [[rows[source(r, c)][c] for c in range(len(row))] for r, row in enumerate(rows)]


def written_cells_stay(table: list[list[str]], rows: list[list[str]]) -> bool:
    pairs = zip(rows, table, strict=True)
    return all(a in ("", b) for old, new in pairs for a, b in zip(old, new, strict=True))


text = st.sampled_from(["", "", "", "a", "b", "c", "d"])

SPEC = Spec(
    title="Fill down an outline",
    description="A grouped report leaves repeated labels blank, and an import puts them back.",
    entry=fill_down,
    inputs=st.tuples(
        st.integers(2, 4).flatmap(
            lambda n: st.lists(st.lists(text, min_size=n, max_size=n), min_size=1, max_size=5)
        )
    ),
    examples=[
        (([["a", "b"], ["", "c"], ["", ""]],), [["a", "b"], ["a", "c"], ["a", "c"]]),
        (([["a", "b"], ["d", ""]],), [["a", "b"], ["d", ""]]),
        (([],), []),
    ],
    oracle=look_upward,
    properties=[written_cells_stay],
    keeps_arguments=True,
    names={
        "fill_down": ["restore_labels", "expand_outline"],
        "rows": ["report", "sheet"],
        "table": ["filled", "grid"],
        "above": ["previous", "upper_row"],
        "cell": ["label", "entry"],
    },
)
