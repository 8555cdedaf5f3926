from collections import defaultdict
from itertools import combinations


def shared_candidates(entries: dict[str, list[str]]) -> dict[str, set[str]]:
    """Map exams to the other exams with which they share a student, if there are any."""
    clashes = defaultdict(set)
    for exams in entries.values():
        for one, other in combinations(exams, 2):
            clashes[one].add(other)
            clashes[other].add(one)
    return dict(clashes)


def head_counts(entries: dict[str, list[str]]) -> dict[str, int]:
    """Map each exam that someone takes to its number of students."""
    counts: dict[str, int] = {}
    for exams in entries.values():
        for exam in exams:
            counts[exam] = counts.get(exam, 0) + 1
    return counts


def can_join(
    exam: str,
    sitting: list[str],
    clashes: dict[str, set[str]],
    counts: dict[str, int],
    desks: int,
) -> bool:
    """Tell whether `exam` shares no student with `sitting`, and `desks` suffice for both."""
    if any(rival in sitting for rival in clashes.get(exam, set())):
        return False
    return counts[exam] + sum(counts[member] for member in sitting) <= desks


def plan_sittings(entries: dict[str, list[str]], desks: int) -> list[list[str]]:
    """Group the exams into sittings, which are held one after another in a single hall.

    `entries` maps each student to their distinct exams. Every exam that someone takes is in
    exactly one sitting, and no sitting is empty. In a sitting no student has two exams, and
    there are at most `desks` students. No exam is held later than it must be: it could not
    be added to any earlier sitting without breaking these rules. Any such plan is right.

    If an exam alone has more students than `desks`, there is no plan: return [].
    """
    counts = head_counts(entries)
    if any(count > desks for count in counts.values()):
        return []
    clashes = shared_candidates(entries)
    sittings: list[list[str]] = []
    for exam in counts:
        for sitting in sittings:
            if can_join(exam, sitting, clashes, counts, desks):
                sitting.append(exam)
                break
        else:
            sittings.append([exam])
    return sittings


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def is_a_tight_plan(result: Any, entries: dict[str, list[str]], desks: int) -> bool:
    def legal(papers: list[str]) -> bool:
        seated = [who for who, taken in entries.items() for paper in papers if paper in taken]
        return len(seated) == len(set(seated)) <= desks

    wanted = sorted({paper for taken in entries.values() for paper in taken})
    if not all(legal([paper]) for paper in wanted):
        return bool(result == [])
    if not isinstance(result, list) or not all(isinstance(s, list) and s for s in result):
        return False
    if sorted((paper for s in result for paper in s), key=str) != wanted:
        return False
    return all(legal(s) for s in result) and not any(
        legal([*early, paper]) for i, s in enumerate(result) for paper in s for early in result[:i]
    )


def enough_for_the_busiest(result: list[list[str]], entries: Any, desks: int) -> bool:
    return not result or all(len(taken) <= len(result) for taken in entries.values())


SPEC = Spec(
    title="Exam sittings",
    description="A school groups exams into sittings so that students and desks never clash.",
    entry=plan_sittings,
    inputs=st.tuples(
        st.dictionaries(
            st.sampled_from("abcdef"),
            st.lists(
                st.sampled_from(["art", "bio", "eng", "geo", "law", "mus"]),
                min_size=1,
                max_size=3,
                unique=True,
            ),
            min_size=3,
        ),
        st.integers(2, 5),
    ),
    examples=[
        (({"a": ["art", "bio"], "b": ["eng"]}, 2), [["art", "eng"], ["bio"]]),
        (({"a": ["art"], "b": ["art"], "c": ["bio"]}, 2), [["art"], ["bio"]]),
        (({"a": ["art"], "b": ["art"]}, 1), []),
    ],
    accepts=is_a_tight_plan,
    properties=[enough_for_the_busiest],
    names={
        "plan_sittings": ["group_exams", "exam_timetable"],
        "entries": ["enrolments", "registrations"],
        "desks": ["seats", "hall_size"],
        "clashes": ["conflicts", "neighbours"],
        "head_counts": ["exam_sizes", "count_students"],
        "can_join": ["fits_into", "may_share"],
    },
)
