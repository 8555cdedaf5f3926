from fractions import Fraction

GRADES = ((85, "A"), (70, "B"), (55, "C"), (40, "D"))


def percentage(mark: str) -> Fraction:
    """Return a mark such as "17/20" as an exact percentage. The mark "absent" counts as 0."""
    if mark == "absent":
        return Fraction(0)
    earned, possible = mark.split("/")
    return Fraction(100 * int(earned), int(possible))


def weighted_mean(work: list[tuple[str, int]]) -> Fraction:
    """Return the exact weighted mean percentage of one or more (mark, weight) pairs."""
    total = sum(percentage(mark) * weight for mark, weight in work)
    return Fraction(total, sum(weight for _, weight in work))


def grade_for(mean: Fraction) -> str:
    """Return "A" from 85 up, "B" from 70, "C" from 55, "D" from 40, and "F" below that."""
    for lowest, grade in GRADES:
        if mean >= lowest:
            return grade
    return "F"


def report_card(entries: list[tuple[str, str, int]]) -> dict[str, str]:
    """Map each subject in `entries` to the grade for its weighted mean.

    An entry is (subject, mark, weight), with a positive weight. Work whose mark is
    "excused" is left out, and a subject that has only such work gets "-".
    """
    subjects: dict[str, list[tuple[str, int]]] = {}
    for subject, mark, weight in entries:
        work = subjects.setdefault(subject, [])
        if mark != "excused":
            work.append((mark, weight))
    card = {}
    for subject, work in subjects.items():
        card[subject] = grade_for(weighted_mean(work)) if work else "-"
    return card


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def repeat_by_weight(entries: list[tuple[str, str, int]]) -> dict[str, str]:
    card = {}
    for subject, _, _ in entries:
        marks = [
            m for s, m, weight in entries if s == subject and m != "excused" for _ in range(weight)
        ]
        total = 100 * sum(Fraction(mark.replace("absent", "0")) for mark in marks)
        reached = sum(total >= bar * len(marks) for bar in range(40, 86, 15))
        card[subject] = "FDCBA"[reached] if marks else "-"
    return card


written = st.builds("{}/20".format, st.integers(5, 20)) | st.builds(
    "{}/10".format, st.integers(2, 10)
)
entry = st.tuples(
    st.sampled_from(["art", "maths", "music"]),
    written | st.sampled_from(["absent", "excused"]),
    st.integers(1, 3),
)

SPEC = Spec(
    title="School report",
    description="A school turns a pupil's marked work into a grade for each subject.",
    entry=report_card,
    inputs=st.tuples(st.lists(entry, min_size=1, max_size=6)),
    examples=[
        (([("art", "18/20", 1), ("maths", "6/10", 2)],), {"art": "A", "maths": "C"}),
        (([("music", "10/10", 3), ("music", "absent", 1)],), {"music": "B"}),
        (([("art", "excused", 2), ("art", "7/20", 1)],), {"art": "F"}),
    ],
    oracle=repeat_by_weight,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="hard",
        flaws=[
            Flaw("type_error", "100 * int(earned)", "int(100 * earned)"),
            Flaw("edge_case", ' if work else "-"', ""),
            Flaw("comparison_error", "mean >= lowest", "mean > lowest"),
        ],
    ),
)
