def roasting_minutes(grams: int, stuffing_grams: int, fan_oven: bool) -> int:
    """Return the minutes that a bird of `grams` needs in the oven.

    It needs 20 minutes, plus 4 for each full 100 grams that bird and stuffing weigh
    together. A fan oven saves a tenth of that time, the saving being rounded down.
    """
    minutes = 20 + (grams + stuffing_grams) // 100 * 4
    if fan_oven:
        minutes -= minutes // 10
    return minutes


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def count_the_weights(grams: int, stuffing_grams: int, fan_oven: bool) -> int:
    minutes = 20 + sum(4 for _ in range(100, grams + stuffing_grams + 1, 100))
    return sum(not fan_oven or minute % 10 != 0 for minute in range(1, minutes + 1))


SPEC = Spec(
    title="Roasting time",
    description="A cookery app works out how long to roast a bird.",
    entry=roasting_minutes,
    inputs=st.tuples(st.integers(300, 6000), st.integers(0, 600), st.booleans()),
    examples=[((1500, 0, False), 80), ((1850, 250, False), 104), ((2000, 400, True), 105)],
    oracle=count_the_weights,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="easy",
        flaws=[
            Flaw("logic_error", "(grams + stuffing_grams) // 100", "grams + stuffing_grams // 100")
        ],
    ),
)
