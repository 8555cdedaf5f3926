def find_max(levels: list[int]) -> int:
    """Return the maximum of `levels`, which are centimetres above or below the gauge's zero.

    Raise ValueError if the list is empty.
    """
    if not levels:
        raise ValueError("no levels were recorded")
    highest = levels[0]
    for level in levels:
        if level > highest:
            highest = level
    return highest


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def last_when_sorted(levels: list[int]) -> int:
    if levels == []:
        raise ValueError
    return sorted(levels)[-1]


SPEC = Spec(
    title="Maximum river level",
    description="A farm on a flood plain wants the maximum of a list of river levels.",
    entry=find_max,
    inputs=st.tuples(st.lists(st.integers(-90, 90), max_size=8)),
    examples=[(([12, 48, 30],), 48), (([-20, -5, -11],), -5), (([7],), 7), (([],), ValueError)],
    oracle=last_when_sorted,
    textbook=True,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[Flaw("type_error", "highest = levels[0]", "highest = None")],
    ),
)
