from collections import deque
from collections.abc import Iterator

Cell = tuple[int, int]


def around(cell: Cell) -> Iterator[Cell]:
    """Yield the four (row, column) positions that share a side with `cell`."""
    row, column = cell
    yield row - 1, column
    yield row + 1, column
    yield row, column - 1
    yield row, column + 1


def flood_room(tiles: dict[Cell, str], origin: Cell) -> set[Cell]:
    """Return the floor cells connected to the floor cell `origin` through shared sides."""
    room = {origin}
    frontier = deque([origin])
    while frontier:
        for neighbour in around(frontier.popleft()):
            if tiles.get(neighbour) == "." and neighbour not in room:
                room.add(neighbour)
                frontier.append(neighbour)
    return room


def measure_room(tiles: dict[Cell, str], room: set[Cell]) -> tuple[int, int, int]:
    """Return (area, skirting, doors) of `room`.

    Area counts its cells. Skirting counts the sides of its cells that face a wall or the
    outside of the plan. Doors counts the distinct door cells that share a side with it.
    """
    skirting = 0
    doors = set()
    for cell in room:
        for neighbour in around(cell):
            tile = tiles.get(neighbour, "#")
            if tile == "#":
                skirting += 1
            elif tile == "+":
                doors.add(neighbour)
    return len(room), skirting, len(doors)


def survey_plan(plan: list[str]) -> list[tuple[int, int, int]]:
    """Return the measurements of each room, in the reading order of the rooms' first cells.

    In the rows of `plan`, "." is floor, "#" is wall and "+" is a door. A room is a connected
    piece of floor. A single cell with no door is a service shaft and is left out.
    """
    tiles = {(y, x): mark for y, line in enumerate(plan) for x, mark in enumerate(line)}
    surveyed: set[Cell] = set()
    measurements = []
    for cell, tile in tiles.items():
        if tile != "." or cell in surveyed:
            continue
        room = flood_room(tiles, cell)
        surveyed |= room
        area, skirting, doors = measure_room(tiles, room)
        if area > 1 or doors > 0:
            measurements.append((area, skirting, doors))
    return measurements


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def merge_touching_groups(plan: list[str]) -> list[tuple[int, int, int]]:
    def cells_of(sign: str) -> list[Cell]:
        return [(r, c) for r in range(len(plan)) for c in range(len(plan[r])) if plan[r][c] == sign]

    def touching(p: Cell, group: list[Cell]) -> list[Cell]:
        return [q for q in group if abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1]

    groups: list[list[Cell]] = []
    for p in cells_of("."):
        joined = [q for g in groups if touching(p, g) for q in g]
        groups = [g for g in groups if not touching(p, g)] + [[*joined, p]]
    rows = [
        (
            len(g),
            sum(4 - len(touching(p, g + cells_of("+"))) for p in g),
            sum(bool(touching(d, g)) for d in cells_of("+")),
        )
        for g in sorted(groups, key=min)
    ]
    return [item for item in rows if item != (1, 4, 0)]


def within_the_floor(result: Any, plan: list[str]) -> bool:
    return bool(sum(item[0] for item in result) <= "".join(plan).count("."))


def plans(n: int) -> Any:
    return st.lists(
        st.lists(st.sampled_from("....###+"), min_size=n, max_size=n).map("".join),
        min_size=2,
        max_size=4,
    )


SPEC = Spec(
    title="Floor plan survey",
    description="A decorator estimates flooring and skirting board from a rectangular grid plan.",
    entry=survey_plan,
    inputs=st.tuples(st.integers(2, 6).flatmap(plans)),
    examples=[
        ((["..+.", "..##"],), [(4, 7, 1), (1, 3, 1)]),
        (([".#", "#."],), []),
        ((["..", ".+"],), [(3, 6, 1)]),
    ],
    oracle=merge_touching_groups,
    properties=[within_the_floor],
    names={
        "survey_plan": ["room_schedule", "take_off_rooms"],
        "tiles": ["grid", "layout"],
        "frontier": ["queue", "pending"],
        "surveyed": ["seen", "visited"],
        "flood_room": ["connected_floor", "grow_room"],
    },
)
