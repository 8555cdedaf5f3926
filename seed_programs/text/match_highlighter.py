def merge_spans(spans: list[tuple[int, int]], gap: int) -> list[tuple[int, int]]:
    """Return the half-open `spans` in order, joining those at most `gap` characters apart."""
    merged: list[tuple[int, int]] = []
    for low, high in sorted(spans):
        if merged and low - merged[-1][1] <= gap:
            merged[-1] = (merged[-1][0], max(merged[-1][1], high))
        else:
            merged.append((low, high))
    return merged


def highlight(line: str, terms: list[str], gap: int) -> str:
    """Return `line` with every match of the non-empty `terms` inside square brackets.

    Matching ignores ASCII letter case, and finds overlapping matches too. Matches that
    overlap, or have at most `gap` characters between them, share one pair of brackets.
    `gap` is not negative.
    """
    folded = line.lower()
    spans = []
    for term in terms:
        for offset in range(len(line)):
            if folded.startswith(term.lower(), offset):
                spans.append((offset, offset + len(term)))
    marked = ""
    copied = 0
    for low, high in merge_spans(spans, gap):
        marked += f"{line[copied:low]}[{line[low:high]}]"
        copied = high
    return marked + line[copied:]


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def paint(line: str, terms: list[str], gap: int) -> str:
    lit: set[int] = set()
    for needle in terms:
        for m in re.finditer(f"(?={needle})", line, re.IGNORECASE):
            lit.update(range(m.start(), m.start() + len(needle)))
    reach = gap + 1
    out = ""
    for at, char in enumerate(line):
        opens = at in lit and lit.isdisjoint(range(at - reach, at))
        closes = at in lit and lit.isdisjoint(range(at + 1, at + reach + 1))
        out += "[" * opens + char + "]" * closes
    return out


def only_adds_brackets(result: str, line: str, terms: list[str], gap: int) -> bool:
    return result.replace("[", "").replace("]", "") == line


SPEC = Spec(
    title="Match highlighting",
    description="A search tool marks the matches in a line, without cluttering it with marks.",
    entry=highlight,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["banana", "An", "nab", "a", "Bob", "to"]), min_size=1, max_size=4
        ).map(" ".join),
        st.lists(
            st.sampled_from(["an", "ana", "B", "nan", "o", "banana", "a"]), min_size=1, max_size=3
        ),
        st.integers(0, 3),
    ),
    examples=[
        (("banana", ["ana"], 0), "b[anana]"),
        (("Bob to", ["b"], 1), "[Bob] to"),
        (("Bob to", ["b"], 0), "[B]o[b] to"),
        (("to", ["an"], 2), "to"),
    ],
    oracle=paint,
    properties=[only_adds_brackets],
    names={
        "highlight": ["mark_matches", "bracket_matches"],
        "merge_spans": ["join_spans", "coalesce"],
        "terms": ["queries", "keywords"],
        "spans": ["ranges", "matches"],
        "copied": ["cursor", "done_up_to"],
        "marked": ["output", "rendered"],
    },
)
