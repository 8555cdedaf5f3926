from datetime import date, timedelta

INCUBATION_DAYS = {"quail": 17, "hen": 21, "duck": 28, "goose": 30}


def hatch_day(species: str, set_on: str) -> date:
    """Return the day on which eggs that went in on `set_on` hatch.

    A "quail" takes 17 days, a "hen" 21, a "duck" 28 and a "goose" 30.
    """
    return date.fromisoformat(set_on) + timedelta(days=INCUBATION_DAYS[species])


def care_for(days_left: int) -> str:
    """Return "turn" with over 3 `days_left`, "rest" with 1 to 3, and otherwise "hatch"."""
    if days_left > 3:
        return "turn"
    return "rest" if days_left > 0 else "hatch"


def tray_care(trays: list[tuple[str, str]], today: str) -> list[tuple[str, str]]:
    """Return (hatch day, care needed `today`) for each tray, in the order given.

    A tray is (species, the day that it went in). All days are written as YYYY-MM-DD.
    """
    now = date.fromisoformat(today)
    hatches = [hatch_day(species, set_on) for species, set_on in trays]
    return [(day.isoformat(), care_for((day - now).days)) for day in hatches]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec

SPRING = [
    f"2023-{month:02d}-{day:02d}"
    for month, days in [(3, 31), (4, 30), (5, 31)]
    for day in range(1, days + 1)
]


def along_the_calendar(trays: list[tuple[str, str]], today: str) -> list[tuple[str, str]]:
    care = []
    for species, set_on in trays:
        due = SPRING.index(set_on) + {"quail": 17, "hen": 21, "duck": 28, "goose": 30}[species]
        stage = (today >= SPRING[due - 3]) + (today >= SPRING[due])
        care.append((SPRING[due], ["turn", "rest", "hatch"][stage]))
    return care


tray = st.tuples(st.sampled_from(["quail", "hen", "duck", "goose"]), st.sampled_from(SPRING[10:35]))

SPEC = Spec(
    title="Egg incubator",
    description="A smallholder checks what each tray of eggs needs today.",
    entry=tray_care,
    inputs=st.tuples(st.lists(tray, max_size=4), st.sampled_from(SPRING[35:55])),
    examples=[
        (([], "2023-04-10"), []),
        (([("duck", "2023-04-01")], "2023-04-10"), [("2023-04-29", "turn")]),
        (
            ([("hen", "2023-03-23"), ("quail", "2023-03-24")], "2023-04-10"),
            [("2023-04-13", "rest"), ("2023-04-10", "hatch")],
        ),
    ],
    oracle=along_the_calendar,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[
            Flaw(
                "import_error", "from datetime import date, timedelta", "from datetime import date"
            )
        ],
    ),
)
