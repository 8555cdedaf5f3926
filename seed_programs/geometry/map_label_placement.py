Box = tuple[int, int, int, int]
Town = tuple[int, int, int, int]


def candidate_boxes(x: int, y: int, length: int) -> list[tuple[str, Box]]:
    """Return (direction, box) for the spots of a label beside cell (`x`, `y`), best first.

    A box is (left, top, right, bottom), inclusive, and y grows downwards. A label is one cell
    high and `length` wide. "E" starts just right of the cell and "W" ends just left of it. Then
    come "N" and "S", in the rows above and below, starting `length` // 2 cells left of `x`.
    """
    left = x - length // 2
    right = left + length - 1
    return [
        ("E", (x + 1, y, x + length, y)),
        ("W", (x - length, y, x - 1, y)),
        ("N", (left, y - 1, right, y - 1)),
        ("S", (left, y + 1, right, y + 1)),
    ]


def overlap(one: Box, other: Box) -> bool:
    """Return whether two boxes share a cell."""
    across = one[0] <= other[2] and other[0] <= one[2]
    down = one[1] <= other[3] and other[1] <= one[3]
    return across and down


def is_free(box: Box, taken: list[Box], width: int, height: int) -> bool:
    """Return whether `box` lies wholly on the map and overlaps nothing in `taken`."""
    left, top, right, bottom = box
    if left < 0 or top < 0 or right >= width or bottom >= height:
        return False
    return not any(overlap(box, obstacle) for obstacle in taken)


def place_labels(towns: list[Town], width: int, height: int) -> list[str]:
    """Return the direction of each town's label, in the order of `towns`, or "-" for none.

    A town is (x, y, label length, population), on a map whose cells count from (0, 0).
    Larger populations choose first, and earlier towns on a tie. Each takes its best spot that
    is on the map and covers neither a town's cell nor a label already placed.
    """
    taken = [(x, y, x, y) for x, y, _, _ in towns]
    directions = ["-"] * len(towns)
    for index in sorted(range(len(towns)), key=lambda number: -towns[number][3]):
        x, y, length, _ = towns[index]
        for direction, box in candidate_boxes(x, y, length):
            if is_free(box, taken, width, height):
                directions[index] = direction
                taken.append(box)
                break
    return directions


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def cross_off_cells(towns: list[Town], width: int, height: int) -> list[str]:
    blank = {(a, b) for a in range(width) for b in range(height)} - {t[:2] for t in towns}
    chosen = {}
    for _, i, (x, y, n, _) in sorted((-t[3], i, t) for i, t in enumerate(towns)):
        shifts = {"E": (1, 0), "W": (-n, 0), "N": (-(n // 2), -1), "S": (-(n // 2), 1)}
        areas = {d: {(x + a + k, y + b) for k in range(n)} for d, (a, b) in shifts.items()}
        chosen[i] = next((d for d in areas if areas[d] <= blank), "-")
        blank -= areas.get(chosen[i], set())
    return [chosen[i] for i in sorted(chosen)]


def west_labels_fit(result: list[str], towns: list[Town], width: int, height: int) -> bool:
    return all(t[0] >= t[2] for d, t in zip(result, towns, strict=True) if d == "W")


SPEC = Spec(
    title="Map label placement",
    description="A text-mode map writes town names beside their dots without any collisions.",
    entry=place_labels,
    inputs=st.tuples(
        st.lists(
            st.tuples(st.integers(0, 6), st.integers(0, 2), st.integers(1, 5), st.integers(1, 4)),
            min_size=2,
            max_size=7,
            unique_by=lambda t: t[:2],
        ),
        st.integers(7, 9),
        st.integers(3, 4),
    ),
    examples=[
        (([(0, 0, 3, 1), (6, 0, 3, 2)], 7, 3), ["-", "W"]),
        (([(3, 1, 4, 1), (3, 2, 3, 1)], 7, 3), ["N", "E"]),
        (([(3, 0, 5, 2)], 8, 3), ["S"]),
    ],
    oracle=cross_off_cells,
    properties=[west_labels_fit],
    names={
        "place_labels": ["label_towns", "choose_spots"],
        "taken": ["occupied", "blocked"],
        "candidate_boxes": ["label_options", "possible_spots"],
        "directions": ["placements", "sides"],
        "is_free": ["has_room", "is_clear"],
    },
)
