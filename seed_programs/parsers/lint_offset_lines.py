from bisect import bisect_right
from collections import Counter


def line_starts(source: str) -> list[int]:
    """Return the offset at which each line begins: 0, and the one after each newline."""
    starts = [0]
    for offset, char in enumerate(source):
        if char == "\n":
            starts.append(offset + 1)
    return starts


def worst_line(source: str, warnings: list[int]) -> tuple[int, int, int]:
    """Return (line, warnings on it, column of its leftmost one) for the most warned line.

    `warnings` is a non-empty list of character offsets into `source`, from 0 up to and
    including its length, in any order. Repeats count each time. Lines and columns count
    from 1, and a newline belongs to the line it ends. The first line wins a tie.
    There may be 50,000 lines and 40,000 warnings, so take O(n log n) time.
    """
    starts = line_starts(source)
    tally: Counter[int] = Counter()
    leftmost: dict[int, int] = {}
    for offset in warnings:
        row = bisect_right(starts, offset)
        column = offset - starts[row - 1] + 1
        tally[row] += 1
        leftmost[row] = min(column, leftmost.get(row, column))
    most = max(tally.values())
    worst = min(row for row in tally if tally[row] == most)
    return worst, most, leftmost[worst]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def scan_every_line(source: str, warnings: list[int]) -> tuple[int, int, int]:
    starts = line_starts(source)
    rows = [bisect_right(starts, offset) for offset in warnings]
    tally: Counter[int] = Counter()
    for row in range(1, len(starts) + 1):
        for other in rows:
            if other == row:
                tally[row] += 1
    most = max(tally.values())
    worst = min(row for row in tally if tally[row] == most)
    first = min(offset for offset in warnings if offset >= starts[worst - 1])
    return worst, most, first - starts[worst - 1] + 1


def split_prefixes(source: str, warnings: list[int]) -> tuple[int, int, int]:
    heads = [source[:at].split("\n") for at in sorted(warnings)]
    numbers = [len(head) for head in heads]
    top = max(numbers, key=numbers.count)
    return top, numbers.count(top), len(heads[numbers.index(top)][-1]) + 1


def points_at_a_warning(result: tuple[int, int, int], source: str, warnings: list[int]) -> bool:
    above = source.split("\n")[: result[0] - 1]
    return sum(len(line) + 1 for line in above) + result[2] - 1 in warnings


def place(lines: list[str], spots: list[int]) -> tuple[str, list[int]]:
    joined = "\n".join(lines)
    return joined, [spot % (len(joined) + 1) for spot in spots]


SPEC = Spec(
    title="Most warned line",
    description="A linter turns character offsets into lines and points at the worst one.",
    entry=worst_line,
    inputs=st.builds(
        place,
        st.lists(st.sampled_from(["a=1", "", "go", "x", "end;"]), min_size=2, max_size=5),
        st.lists(st.integers(0, 20), min_size=1, max_size=7),
    ),
    examples=[
        (("a=1\ngo", [6, 0, 5]), (2, 2, 2)),
        (("a=1\ngo", [4, 3]), (1, 1, 4)),
        (("x\n", [2, 2, 0]), (2, 2, 1)),
    ],
    oracle=split_prefixes,
    properties=[points_at_a_warning],
    large=[
        ("('ab' + chr(10)) * 45_000, list(range(1, 120_000, 3))", (1, 1, 2)),
        ("chr(10) * 49_999, list(range(39_999)) + [31_000]", (31_001, 2, 1)),
    ],
    naive={worst_line: scan_every_line},
    names={
        "worst_line": ["noisiest_line", "most_warned_line"],
        "line_starts": ["line_offsets", "index_lines"],
        "starts": ["beginnings", "line_index"],
        "tally": ["per_line", "counts"],
        "row": ["line_number", "lineno"],
    },
)
