from collections.abc import Iterator

Hunk = tuple[int, list[str]]


def hunk_sides(body: list[str]) -> tuple[list[str], list[str]]:
    """Return the lines that a hunk expects and the lines that it leaves, without markers.

    The first character marks a line as context ("="), removed ("-") or added ("+").
    """
    before = [line[1:] for line in body if line[0] != "+"]
    after = [line[1:] for line in body if line[0] != "-"]
    return before, after


def nearby(center: int, fuzz: int) -> Iterator[int]:
    """Yield the positions at most `fuzz` from `center`: nearest first, lower on a tie."""
    yield center
    for distance in range(1, fuzz + 1):
        yield center - distance
        yield center + distance


def locate(document: list[str], expected: list[str], center: int, fuzz: int) -> int:
    """Return the first nearby index of `document` at which the `expected` lines stand.

    Raise LookupError if there is none. Negative indexes never match.
    """
    for position in nearby(center, fuzz):
        if position >= 0 and document[position : position + len(expected)] == expected:
            return position
    raise LookupError("the hunk does not match")


def apply_patch(
    original: list[str],
    hunks: list[Hunk],
    fuzz: int,
) -> tuple[list[str], list[int]]:
    """Return the patched lines and the indexes of rejected hunks. `original` is not changed.

    A hunk is (stated index, body), and expects at least one line. Hunks apply in the order
    given, each to the result so far, and are sought near their stated index plus the
    drift. The drift starts at 0. After a hunk applies, it is the index where the hunk was
    found, minus its stated index, plus the lines it added, minus those it removed.
    A hunk that is not found is rejected and changes nothing.
    """
    document = list(original)
    rejected = []
    drift = 0
    for number, (stated, body) in enumerate(hunks):
        before, after = hunk_sides(body)
        try:
            position = locate(document, before, stated + drift, fuzz)
        except LookupError:
            rejected.append(number)
            continue
        document[position : position + len(before)] = after
        drift = position - stated + len(after) - len(before)
    return document, rejected


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def on_a_string(original: list[str], hunks: list[Hunk], fuzz: int) -> tuple[list[str], list[int]]:
    page, moved, failed = "".join(original), 0, []
    for n, (hint, marked) in enumerate(hunks):
        old = "".join(x[1] for x in marked if x[0] in "=-")
        new = "".join(x[1] for x in marked if x[0] in "=+")
        spots = sorted(
            (abs(i - hint - moved), i) for i in range(len(page)) if page.startswith(old, i)
        )
        if not spots or spots[0][0] > fuzz:
            failed.append(n)
        else:
            at = spots[0][1]
            page = page[:at] + page[at:].replace(old, new, 1)
            moved = at - hint + sum("-=+".index(x[0]) - 1 for x in marked)
    return list(page), failed


def length_adds_up(result: Any, original: list[str], hunks: list[Hunk], fuzz: int) -> bool:
    marks = [x[0] for n, hunk in enumerate(hunks) if n not in result[1] for x in hunk[1]]
    return len(result[0]) == len(original) + marks.count("+") - marks.count("-")


bodies = st.sampled_from(
    [
        ["-a", "+x"],
        ["=b", "+y"],
        ["-b"],
        ["=a", "-b"],
        ["+x", "+y", "=a"],
        ["-c", "+a", "+z"],
        ["=b", "+x", "=a"],
        ["-a"],
    ]
)

SPEC = Spec(
    title="Patch with drift",
    description="Applies the hunks of a patch to a file whose lines may have moved a little.",
    entry=apply_patch,
    inputs=st.tuples(
        st.lists(st.sampled_from("ababc"), min_size=3, max_size=8),
        st.lists(st.tuples(st.integers(0, 5), bodies), min_size=1, max_size=4),
        st.sampled_from([1, 2, 0, 3]),
    ),
    examples=[
        ((["a", "b", "a"], [(1, ["-a", "+x"])], 1), (["x", "b", "a"], [])),
        ((["b", "a", "c"], [(0, ["=b", "+y"]), (1, ["-a"])], 0), (["b", "y", "c"], [])),
        ((["a", "b", "c"], [(0, ["-c"]), (0, ["-b"])], 1), (["a", "c"], [0])),
    ],
    oracle=on_a_string,
    properties=[length_adds_up],
    keeps_arguments=True,
    names={
        "apply_patch": ["patch_lines", "apply_hunks"],
        "document": ["working", "content"],
        "fuzz": ["slack", "max_distance"],
        "drift": ["shift", "displacement"],
        "rejected": ["skipped", "misses"],
        "locate": ["find_hunk", "search_near"],
    },
)
