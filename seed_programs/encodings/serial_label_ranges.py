import re
from typing import NamedTuple


class Serial(NamedTuple):
    """A serial's upper-case prefix, its count of digits, and their value."""

    prefix: str
    width: int
    value: int


def parse_serial(label: str) -> Serial:
    """Read one or more letters in either case, an optional "-" and one or more digits.

    Raise ValueError for any other text.
    """
    match = re.fullmatch(r"([A-Z]+)-?([0-9]+)", label.upper())
    if match is None:
        raise ValueError("not a serial")
    letters, digits = match.groups()
    return Serial(letters, len(digits), int(digits))


def find_runs(serials: list[Serial]) -> list[list[Serial]]:
    """Group sorted serials into runs with one prefix, one width and consecutive values."""
    runs: list[list[Serial]] = []
    for serial in serials:
        predecessor = Serial(serial.prefix, serial.width, serial.value - 1)
        if runs and runs[-1][-1] == predecessor:
            runs[-1].append(serial)
        else:
            runs.append([serial])
    return runs


def write_run(run: list[Serial]) -> str:
    """Write the first serial as its prefix and digits, with leading zeros and no dash.

    A run of two adds "+". A longer run adds ".." and the last serial's digits, less the
    leading ones that they share with the first's: A098..102, but A120..7 for 120 to 127.
    """
    first = str(run[0].value).zfill(run[0].width)
    head = run[0].prefix + first
    if len(run) <= 2:
        return head + "+" * (len(run) - 1)
    last = str(run[-1].value).zfill(run[0].width)
    shared = 0
    while first[shared] == last[shared]:
        shared += 1
    return f"{head}..{last[shared:]}"


def abbreviate(labels: list[str]) -> str:
    """Return the runs of the distinct serials, ordered by prefix, width and value.

    They are joined by ",". A malformed label raises ValueError.
    """
    serials = sorted({parse_serial(label) for label in labels})
    return ",".join(write_run(run) for run in find_runs(serials))


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def from_run_heads(labels: list[str]) -> str:
    known = set()
    for label in labels:
        stem = label.rstrip("0123456789")
        if stem == label or not stem.removesuffix("-").isalpha():
            raise ValueError
        known.add((stem.upper().strip("-"), len(label) - len(stem), int(label[len(stem) :])))
    parts = []
    for p, w, v in sorted(known):
        if (p, w, v - 1) not in known:
            n = next(n for n in range(99) if (p, w, v + n + 1) not in known)
            a, b = f"{p}{v:0{w}}", f"{p}{v + n:0{w}}"
            cut = max(i for i in range(len(a)) if b.startswith(a[:i]))
            parts.append(a + ["", "+", ".." + b[cut:]][min(n, 2)])
    return ",".join(parts)


def no_more_runs_than_labels(text: str, labels: list[str]) -> bool:
    return text.count(",") < max(len(labels), 1) and text == text.upper()


batch = st.builds(
    lambda stem, width, first, size: [f"{stem}{v:0{width}}" for v in range(first, first + size)],
    st.sampled_from(["A", "a-", "A-", "bx"]),
    st.integers(1, 3),
    st.integers(0, 12) | st.integers(96, 101),
    st.integers(1, 4),
)

SPEC = Spec(
    title="Serial number ranges",
    description="A packing slip lists the scanned serial numbers as compact ranges.",
    entry=abbreviate,
    inputs=st.tuples(
        st.builds(
            lambda batches, junk: [label for labels in batches for label in labels] + junk,
            st.lists(batch, min_size=1, max_size=3),
            st.sampled_from([[]] * 17 + [["12"], ["A1x"], ["A-"]]),
        ).flatmap(st.permutations)
    ),
    examples=[
        ((["a-121", "A120", "A122", "A120"],), "A120..2"),
        ((["B7", "A09", "A10", "A8"],), "A8,A09+,B7"),
        ((["A099", "A100", "A101"],), "A099..101"),
        ((["12"],), ValueError),
    ],
    oracle=from_run_heads,
    properties=[no_more_runs_than_labels],
    names={
        "abbreviate": ["summarise_serials", "range_text"],
        "find_runs": ["group_runs", "consecutive_runs"],
        "labels": ["scans", "barcodes"],
        "predecessor": ["expected", "one_before"],
        "shared": ["common", "skip"],
    },
)
