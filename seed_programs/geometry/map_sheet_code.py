def sheet_code(east: int, north: int, size: int) -> str:
    """Return the code of cell (`east`, `north`), counted from 0, on a square map.

    The side `size` is a power of two. Each letter picks a quarter of what is left, largest
    first: A north-west, B north-east, C south-west, D south-east. A one-cell map gives "".
    Raise ValueError for a cell off the map.
    """
    if not (0 <= east < size and 0 <= north < size):
        raise ValueError("the cell is off the map")
    if size == 1:
        return ""
    half = size // 2
    letters = "AB" if north >= half else "CD"
    finer = sheet_code(east % half, north % half, half)
    return letters[east // half] + finer


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def read_the_bits(east: int, north: int, size: int) -> str:
    if min(east, north) < 0 or max(east, north) >= size:
        raise ValueError
    pairs = zip(bin(size + east)[3:], bin(size + north)[3:], strict=True)
    return "".join({"01": "A", "11": "B", "00": "C", "10": "D"}[x + y] for x, y in pairs)


def one_letter_per_halving(code: str, east: int, north: int, size: int) -> bool:
    return 1 << len(code) == size


def on_a_map(side: int) -> Any:
    place = st.sampled_from([*range(side), *range(side), -1, side])
    return st.tuples(place, place, st.just(side))


SPEC = Spec(
    title="Map sheet code",
    description="A survey office names each map cell by the nested quarters that contain it.",
    entry=sheet_code,
    inputs=st.sampled_from([8, 16, 32, 64, 4, 2, 1]).flatmap(on_a_map),
    examples=[((0, 0, 1), ""), ((3, 2, 4), "BD"), ((1, 6, 8), "AAD"), ((4, 0, 4), ValueError)],
    oracle=read_the_bits,
    properties=[one_letter_per_halving],
    names={
        "sheet_code": ["cell_reference", "quarter_path"],
        "east": ["easting", "column"],
        "north": ["northing", "up"],
        "size": ["extent", "span"],
        "half": ["middle", "quarter_side"],
    },
)
