def can_receive(patient: str, donor: str) -> bool:
    """Return whether `patient` may be given red cells from `donor`.

    Each is a blood group (O, A, B or AB) followed by + or -. The antigens are A, B and +.
    The cells are safe when the patient has every antigen that the donor has.
    """
    patient_antigens = set(patient) - {"O", "-"}
    donor_antigens = set(donor) - {"O", "-"}
    return donor_antigens.issubset(patient_antigens)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def from_the_chart(patient: str, donor: str) -> bool:
    takes = {"O": ["O"], "A": ["O", "A"], "B": ["O", "B"], "AB": ["O", "A", "B", "AB"]}
    return donor[:-1] in takes[patient[:-1]] and (donor[-1], patient[-1]) != ("+", "-")


groups = st.sampled_from(["O-", "O+", "A-", "A+", "B-", "B+", "AB-", "AB+"])

SPEC = Spec(
    title="Transfusion match",
    description="A teaching tool says which blood groups are compatible.",
    entry=can_receive,
    inputs=st.tuples(groups, groups),
    examples=[
        (("A+", "A+"), True),
        (("AB+", "O-"), True),
        (("B-", "B+"), False),
        (("A-", "B-"), False),
    ],
    oracle=from_the_chart,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="easy",
        flaws=[Flaw("logic_error", "issubset", "issuperset")],
    ),
)
