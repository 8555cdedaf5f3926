import math
from fractions import Fraction


def letterbox(width: int, height: int, box: int) -> tuple[int, int, int, int]:
    """Return (left, top, new width, new height) of an image centred in a square of side `box`.

    The image shrinks just enough to fit, keeping its proportions, and never grows. New sides
    are rounded up. An odd spare pixel goes to the right or the bottom. Inputs are positive.
    """
    scale = min(Fraction(box, max(width, height)), Fraction(1))
    new_width = math.ceil(width * scale)
    new_height = math.ceil(height * scale)
    left = (box - new_width) // 2
    top = (box - new_height) // 2
    return left, top, new_width, new_height


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def count_pixels(width: int, height: int, box: int) -> tuple[int, int, int, int]:
    longest = max(width, height, box)
    w, h = (sum(p * longest < n * box for p in range(box)) for n in (width, height))
    return len(range(w + 1, box, 2)), len(range(h + 1, box, 2)), w, h


def is_centred(result: Any, width: int, height: int, box: int) -> bool:
    return all(box - 2 * result[i] - result[i + 2] in (0, 1) for i in (0, 1))


SPEC = Spec(
    title="Thumbnail letterbox",
    description="A gallery shows every picture in a square frame without cropping it.",
    entry=letterbox,
    inputs=st.tuples(st.integers(1, 120), st.integers(1, 120), st.integers(1, 80)),
    examples=[
        ((100, 50, 20), (0, 5, 20, 10)),
        ((3, 4, 10), (3, 3, 3, 4)),
        ((7, 30, 10), (3, 0, 3, 10)),
    ],
    oracle=count_pixels,
    properties=[is_centred],
    names={
        "letterbox": ["fit_in_frame", "thumbnail_rect"],
        "box": ["frame", "frame_side"],
        "scale": ["factor", "ratio"],
        "new_width": ["shown_width", "fitted_width"],
        "new_height": ["shown_height", "fitted_height"],
    },
)
