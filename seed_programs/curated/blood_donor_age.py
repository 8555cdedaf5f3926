def is_eligible(age: int) -> bool:
    """Return whether a person of `age` years may give blood.

    Donors are from 18 to 65 years old, inclusive.
    """
    return 18 <= age <= 65


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def among_the_listed_ages(age: int) -> bool:
    return age in range(18, 66)


SPEC = Spec(
    title="Blood donor age check",
    description="A blood bank checks the age of each volunteer.",
    entry=is_eligible,
    inputs=st.tuples(st.integers(0, 110) | st.integers(15, 21) | st.integers(62, 68)),
    examples=[((17,), False), ((18,), True), ((40,), True), ((65,), True), ((70,), False)],
    oracle=among_the_listed_ages,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="easy",
        flaws=[Flaw("comparison_error", "age <= 65", "age < 65")],
    ),
)
