from collections import defaultdict
from itertools import pairwise

Span = tuple[int, int]


def join_duties(spans: list[Span]) -> list[Span]:
    """Return one worker's duties in order: `spans` that overlap or touch become one duty."""
    duties: list[Span] = []
    for begin, end in sorted(spans):
        if duties and begin <= duties[-1][1]:
            duties[-1] = (duties[-1][0], max(duties[-1][1], end))
        else:
            duties.append((begin, end))
    return duties


def short_rests(duties: list[Span]) -> list[int]:
    """Return the start of each of the ordered `duties` that follows too short a rest.

    A rest is too short if it is under 11 hours. The worker's first such rest of at least
    8 hours is tolerated, though.
    """
    concession = True
    starts = []
    for (_, ended), (resumed, _) in pairwise(duties):
        rest = resumed - ended
        if rest < 11:
            if concession and rest >= 8:
                concession = False
            else:
                starts.append(resumed)
    return starts


def find_breaches(
    shifts: list[tuple[str, int, int]],
    longest: int,
) -> list[tuple[int, str, str]]:
    """Return the breaches in a rota as sorted (start of the duty, worker, kind) tuples.

    `shifts` are (worker, start hour, positive length) in any order, and are not changed.
    Each worker's shifts are merged by `join_duties`. A duty of more than `longest` hours is
    a breach of kind "long", and one reported by `short_rests` is of kind "rest". A duty can
    be both.
    """
    by_worker = defaultdict(list)
    for worker, begin, length in shifts:
        by_worker[worker].append((begin, begin + length))
    breaches = []
    for worker, spans in by_worker.items():
        duties = join_duties(spans)
        breaches += [(begin, worker, "long") for begin, end in duties if end - begin > longest]
        breaches += [(begin, worker, "rest") for begin in short_rests(duties)]
    return sorted(breaches)


# ---- spec ----
import re
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def read_the_strip(shifts: list[tuple[str, int, int]], longest: int) -> list[tuple[int, str, str]]:
    out = []
    for who in "ab":
        strip = "".join(
            "x" if any(w == who and s <= h < s + n for w, s, n in shifts) else "."
            for h in range(90)
        )
        out += [(m.start(), who, "long") for m in re.finditer("x+", strip) if len(m[0]) > longest]
        gaps = [m for m in re.finditer(r"(?<=x)\.+(?=x)", strip) if len(m[0]) < 11]
        excused = [m for m in gaps if len(m[0]) >= 8][:1]
        out += [(m.end(), who, "rest") for m in gaps if m not in excused]
    return sorted(out)


def points_at_a_shift(result: Any, shifts: Any, longest: int) -> bool:
    return all((who, at) in [s[:2] for s in shifts] for at, who, _ in result)


def laid_out(steps: list[tuple[str, int, int]]) -> list[tuple[str, int, int]]:
    clock = {"a": 0, "b": 0}
    rows = []
    for who, gap, n in steps:
        at = min(max(clock[who] + gap, 0), 78)
        rows.append((who, at, n))
        clock[who] = at + n
    return rows[1::2] + rows[::2]


SPEC = Spec(
    title="Rota working-time breaches",
    description="Checks a warehouse rota for overlong duties and for rests that are too short.",
    entry=find_breaches,
    inputs=st.tuples(
        st.lists(
            st.tuples(
                st.sampled_from("aaab"), st.integers(7, 13) | st.integers(-5, 10), st.integers(1, 8)
            ),
            min_size=3,
            max_size=7,
        ).map(laid_out),
        st.integers(5, 10),
    ),
    examples=[
        (([("a", 5, 5), ("a", 0, 5)], 9), [(0, "a", "long")]),
        (([("a", 0, 4), ("a", 12, 4), ("a", 26, 4), ("a", 41, 4)], 8), [(26, "a", "rest")]),
        (([("a", 0, 4), ("b", 5, 2), ("a", 11, 9)], 8), [(11, "a", "long"), (11, "a", "rest")]),
    ],
    oracle=read_the_strip,
    properties=[points_at_a_shift],
    keeps_arguments=True,
    names={
        "find_breaches": ["audit_rota", "rota_violations"],
        "join_duties": ["merge_shifts", "duty_blocks"],
        "concession": ["may_reduce", "allowance"],
        "by_worker": ["grouped", "per_person"],
        "breaches": ["findings", "violations"],
        "longest": ["max_hours", "duty_limit"],
    },
    variants=[
        Variant(
            replace={"under 11 hours": "at most 11 hours", "< 11": "<= 11"},
            examples=[
                (([("a", 0, 4), ("a", 12, 4), ("a", 27, 4)], 8), [(27, "a", "rest")]),
                (([("a", 0, 4), ("a", 15, 4)], 8), []),
            ],
        ),
        Variant(
            replace={"8 hours is": "9 hours is", ">= 8": ">= 9"},
            examples=[
                (([("a", 0, 4), ("a", 12, 4)], 8), [(12, "a", "rest")]),
                (([("a", 0, 4), ("a", 13, 4)], 8), []),
            ],
        ),
    ],
)
