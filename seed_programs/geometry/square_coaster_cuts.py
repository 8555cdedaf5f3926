def cut_squares(width: int, height: int, smallest: int) -> list[int]:
    """Return the sides of the squares cut from a cork sheet, in cutting order.

    Each cut takes the largest square that fits off one end of the remaining rectangle.
    Cutting stops once that square's side would be below `smallest`, which is positive.
    The sheet's sides are never negative.
    """
    side = min(width, height)
    if side < smallest:
        return []
    count, strip = divmod(max(width, height), side)
    later = cut_squares(side, strip, smallest)
    return [side] * count + later


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def one_cut_at_a_time(width: int, height: int, smallest: int) -> list[int]:
    made = []
    side, other = sorted([width, height])
    while not side < smallest:
        made.append(side)
        side, other = sorted([side, other - side])
    return made


def fits_the_sheet(sides: list[int], width: int, height: int, smallest: int) -> bool:
    return sum(x * x for x in sides) <= width * height and sides == sorted(sides, reverse=True)


SPEC = Spec(
    title="Square coaster cuts",
    description="A workshop cuts cork sheets into square mats until only scrap is left.",
    entry=cut_squares,
    inputs=st.tuples(st.integers(0, 30), st.integers(3, 24), st.integers(1, 4)),
    examples=[((10, 4, 2), [4, 4, 2, 2]), ((5, 8, 2), [5, 3, 2]), ((0, 6, 1), [])],
    oracle=one_cut_at_a_time,
    properties=[fits_the_sheet],
    names={
        "cut_squares": ["square_sides", "plan_mats"],
        "width": ["breadth", "across"],
        "smallest": ["scrap_limit", "threshold"],
        "strip": ["offcut", "leftover"],
        "count": ["copies", "repeats"],
    },
    variants=[
        Variant(
            replace={
                "be below `smallest`": "be at most `smallest`",
                "side < smallest": "side <= smallest",
            },
            examples=[((10, 4, 2), [4, 4]), ((5, 8, 1), [5, 3, 2]), ((0, 6, 1), [])],
        ),
        Variant(
            replace={
                "be below `smallest`": "be below twice `smallest`",
                "side < smallest": "side < 2 * smallest",
            },
            examples=[((10, 4, 1), [4, 4, 2, 2]), ((5, 8, 2), [5]), ((0, 6, 1), [])],
        ),
    ],
)
