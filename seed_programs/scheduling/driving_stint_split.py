def split_drive(begin: int, finish: int, longest: int) -> list[tuple[int, int]]:
    """Return the driving stints, in order, for a duty from minute `begin` to `finish`.

    A stretch of at most `longest` minutes (16 or more) is one stint. A longer one gets a
    15-minute rest in its middle, any odd minute going to the part after the rest, and both
    parts are treated likewise. `begin` is before `finish`.
    """
    length = finish - begin
    if length <= longest:
        return [(begin, finish)]
    pause = begin + (length - 15) // 2
    before = split_drive(begin, pause, longest)
    return before + split_drive(pause + 15, finish, longest)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def refine_lengths(begin: int, finish: int, longest: int) -> list[tuple[int, int]]:
    sizes = [finish - begin]
    while max(sizes) > longest:
        i = sizes.index(max(sizes))
        half, odd = divmod(sizes[i] - 15, 2)
        sizes[i : i + 1] = [half, half + odd]
    offsets = [begin + sum(sizes[:i]) + 15 * i for i in range(len(sizes))]
    return [(at, at + size) for at, size in zip(offsets, sizes, strict=True)]


def no_stint_is_too_long(result: Any, begin: int, finish: int, longest: int) -> bool:
    return all(0 < b - a <= longest for a, b in result)


SPEC = Spec(
    title="Driving stints",
    description="A coach operator places rests in a driver's duty so that no stint is too long.",
    entry=split_drive,
    inputs=st.builds(
        lambda a, n, m: (a, a + n, m), st.integers(0, 60), st.integers(1, 170), st.integers(16, 60)
    ),
    examples=[
        ((0, 60, 60), [(0, 60)]),
        ((10, 70, 30), [(10, 32), (47, 70)]),
        ((0, 76, 30), [(0, 30), (45, 53), (68, 76)]),
    ],
    oracle=refine_lengths,
    properties=[no_stint_is_too_long],
    names={
        "split_drive": ["plan_stints", "driving_stints"],
        "begin": ["depart", "duty_start"],
        "finish": ["arrive", "duty_end"],
        "longest": ["max_stint", "stint_limit"],
        "pause": ["rest_start", "stop_at"],
        "length": ["span", "duration"],
    },
)
