def fever_level(age: int, temperature: int, days_ill: int) -> int:
    """Return the urgency, from 0 to 2, of a `temperature` in tenths of a degree.

    A fever is 380 or more, and without one the level is 0. With a fever, a baby under 1
    is at level 2. Anyone else is at level 1 if the temperature is at least 395 or they
    have been ill for over 3 days, at level 2 if both hold, and otherwise at level 0.
    """
    level = 0
    if temperature >= 380:
        if age < 1:
            level = 2
        elif temperature >= 395:
            level = 2 if days_ill > 3 else 1
        elif days_ill >= 4:
            level = 1
    return level


def breathing_level(oxygen: int, lung_disease: bool) -> int:
    """Return the urgency, from 0 to 2, of an `oxygen` percentage.

    It is 2 under 92 and 1 under 95. With `lung_disease` those limits are 88 and 92.
    """
    severe, mild = (88, 92) if lung_disease else (92, 95)
    if oxygen < severe:
        return 2
    return 1 if oxygen < mild else 0


def triage(age: int, temperature: int, days_ill: int, oxygen: int, lung_disease: bool) -> str:
    """Return where to send a patient, going by `fever_level` and `breathing_level`.

    It is "emergency" if either level is 2, and "home" if both are 0. If both are 1 it is
    "emergency" for a frail patient and "doctor" for others. If just one is 1 it is "doctor"
    for a frail patient and "nurse" for others. Frail means 75 or older, or `lung_disease`.
    """
    fever = fever_level(age, temperature, days_ill)
    breathing = breathing_level(oxygen, lung_disease)
    frail = age >= 75 or lung_disease
    if fever == 2 or breathing == 2:
        return "emergency"
    if fever or breathing:
        if fever and breathing:
            return "emergency" if frail else "doctor"
        return "doctor" if frail else "nurse"
    return "home"


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def add_up_the_signs(
    age: int, temperature: int, days_ill: int, oxygen: int, lung_disease: bool
) -> str:
    fever = (temperature > 379) * (2 * (age == 0) + (temperature > 394) + (days_ill > 3))
    breathing = sum(oxygen < limit for limit in [92, 88 if lung_disease else 95])
    score = fever**2 + breathing**2
    score += score > 0 and (age > 74 or lung_disease)
    return ["home", "nurse", "doctor", "emergency"][min(score, 3)]


SPEC = Spec(
    title="Clinic triage",
    description="A training exercise sends each patient to the right level of care.",
    entry=triage,
    inputs=st.tuples(
        st.sampled_from([0, 1, 74, 75]) | st.integers(0, 95),
        st.sampled_from([379, 380, 394, 395]) | st.integers(365, 405),
        st.integers(0, 6),
        st.integers(86, 99) | st.integers(92, 99),
        st.booleans(),
    ),
    examples=[
        ((30, 370, 1, 98, False), "home"),
        ((0, 382, 1, 98, False), "emergency"),
        ((40, 396, 2, 97, False), "nurse"),
        ((80, 385, 5, 96, False), "doctor"),
        ((78, 385, 4, 90, True), "emergency"),
    ],
    oracle=add_up_the_signs,
    curated=Curated(
        task_id="optimize_and_fix",
        difficulty="hard",
        flaws=[
            Flaw("logic_error", "age >= 75 or lung_disease", "age >= 75 and lung_disease"),
            Flaw("logic_error", "        elif days_ill >= 4:", "        if days_ill >= 4:"),
        ],
    ),
)
