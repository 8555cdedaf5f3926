def floor_widths(natural: list[int], minimum: int) -> list[int]:
    """Return each column's floor: `minimum`, or its natural width if that is smaller."""
    return [min(width, minimum) for width in natural]


def squeeze_columns(natural: list[int], minimum: int, screen: int) -> list[int]:
    """Return widths for one or more columns, so that the table fits `screen` characters.

    A table takes its column widths, plus 2 between neighbours. While it is too wide, a
    widest column loses one character; among equally wide columns any choice is right.
    Raise ValueError if it cannot fit without narrowing a column below its floor.
    The list `natural` of starting widths is not changed.
    """
    available = screen - 2 * (len(natural) - 1)
    if sum(floor_widths(natural, minimum)) > available:
        raise ValueError("the table cannot fit")
    widths = list(natural)
    excess = sum(widths) - available
    while excess > 0:
        widest = widths.index(max(widths))
        widths[widest] -= 1
        excess -= 1
    return widths


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def is_level_cut(result: list[int], natural: list[int], minimum: int, screen: int) -> bool:
    if not isinstance(result, list) or len(result) != len(natural):
        return False
    if sum(result) != min(sum(natural), screen - 2 * len(natural) + 2):
        return False
    return all(
        got == had or max(result) - 1 <= got < had for got, had in zip(result, natural, strict=True)
    )


def keeps_the_floor(result: list[int], natural: list[int], minimum: int, screen: int) -> bool:
    return all(got >= minimum or got == had for got, had in zip(result, natural, strict=True))


def around(sizes: list[int], least: int, short_by: int) -> tuple[list[int], int, int]:
    return sizes, least, max(1, sum(sizes) + 2 * len(sizes) - 2 - short_by)


SPEC = Spec(
    title="Column squeeze",
    description="Narrows the columns of a table until it fits the terminal.",
    entry=squeeze_columns,
    inputs=st.builds(
        around,
        st.lists(st.integers(1, 14), min_size=1, max_size=5),
        st.integers(1, 5),
        st.integers(-2, 12),
    ),
    examples=[
        (([10, 2, 7], 3, 18), [6, 2, 6]),
        (([4, 5], 3, 20), [4, 5]),
        (([5, 2], 3, 7), [3, 2]),
        (([5, 2], 3, 6), ValueError),
    ],
    accepts=is_level_cut,
    properties=[keeps_the_floor],
    keeps_arguments=True,
    names={
        "squeeze_columns": ["fit_columns", "narrow_table"],
        "floor_widths": ["smallest_widths", "column_floors"],
        "natural": ["preferred", "wanted"],
        "available": ["room", "budget"],
        "excess": ["overflow", "surplus"],
    },
)
