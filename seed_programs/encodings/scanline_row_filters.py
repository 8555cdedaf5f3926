from itertools import groupby

MODES = "NLU"


def apply_filter(mode: str, row: list[int], above: list[int]) -> list[int]:
    """Return each pixel of `row` minus its prediction, modulo 16.

    Mode "N" predicts 0, "L" the pixel to the left (0 for the first), and "U" the pixel above.
    """
    if mode == "L":
        predicted = [0, *row[:-1]]
    elif mode == "U":
        predicted = above
    else:
        predicted = [0] * len(row)
    return [(pixel - guess) % 16 for pixel, guess in zip(row, predicted, strict=True)]


def pack_runs(residues: list[int]) -> str:
    """Write each residue as a lower-case hex digit, shortening runs of equal ones.

    A run is cut from the left into pieces of 5 and a remainder. A piece of 4 or 5 is written as
    "*", its length and the digit. A shorter piece is written out.
    """
    pieces = []
    for residue, run in groupby(residues):
        digit = format(residue, "x")
        remaining = len(list(run))
        while remaining > 0:
            taken = min(remaining, 5)
            pieces.append(f"*{taken}{digit}" if taken >= 4 else digit * taken)
            remaining -= taken
    return "".join(pieces)


def encode_row(row: list[int], above: list[int]) -> str:
    """Return a mode's letter and then the packed residues, for the mode that packs shortest.

    Ties go to "N", then "L", then "U".
    """
    candidates = [mode + pack_runs(apply_filter(mode, row, above)) for mode in MODES]
    return min(candidates, key=len)


def encode_image(image: list[list[int]]) -> list[str]:
    """Encode each row of `image`, whose rows are equally long and hold pixels from 0 to 15.

    The row above the first counts as all zeros. A row equal to the row above is just "=".
    """
    lines = []
    for index, row in enumerate(image):
        above = image[index - 1] if index > 0 else [0] * len(row)
        lines.append("=" if row == above else encode_row(row, above))
    return lines


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def by_substitution(image: list[list[int]]) -> list[str]:
    grid = {(y, x): p for y, row in enumerate(image) for x, p in enumerate(row)}
    lines = []
    for y, row in enumerate(image):
        options = []
        for letter, dy, dx in (("N", 99, 0), ("L", 0, 1), ("U", 1, 0)):
            raw = "".join(
                f"{(p - grid.get((y - dy, x - dx), 0)) & 15:x}" for x, p in enumerate(row)
            )
            options.append(letter + re.sub(r"(.)\1{3,4}", lambda m: f"*{len(m[0])}{m[1]}", raw))
        lines.append(sorted(options, key=len)[0] if raw.strip("0") else "=")
    return lines


def grows_by_a_letter_at_most(lines: list[str], image: list[list[int]]) -> bool:
    return all(len(line) <= len(row) + 1 for line, row in zip(lines, image, strict=True))


def paint(width: int, strokes: list[tuple[int, int, int, bool]]) -> list[list[int]]:
    image = [[0] * width]
    for base, slope, bend, layered in strokes:
        under = image[-1] if layered else image[0]
        image.append([(p + base + slope * min(x, bend)) % 16 for x, p in enumerate(under)])
    return image[1:]


stroke = st.tuples(
    st.integers(0, 15), st.sampled_from([0, 0, 1, 3, 15]), st.integers(1, 9), st.booleans()
)

SPEC = Spec(
    title="Scanline filters",
    description="A 16-shade display compresses each row after the prediction that suits it best.",
    entry=encode_image,
    inputs=st.tuples(
        st.builds(paint, st.integers(3, 10), st.lists(stroke, min_size=1, max_size=4))
    ),
    examples=[
        (([[1, 2, 3, 4], [1, 2, 3, 4], [0, 1, 2, 3]],), ["L*41", "=", "U*4f"]),
        (([[10] * 7],), ["N*5aaa"]),
        (([[0, 0], [3, 9]],), ["=", "N39"]),
    ],
    oracle=by_substitution,
    properties=[grows_by_a_letter_at_most],
    names={
        "encode_image": ["compress_bitmap", "pack_image"],
        "pack_runs": ["shorten_runs", "run_length_text"],
        "image": ["bitmap", "picture"],
        "above": ["upper", "prior_row"],
        "taken": ["piece_length", "chunk"],
    },
)
