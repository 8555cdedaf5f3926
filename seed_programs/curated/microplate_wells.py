ROWS = "ABCDEFGH"
COLUMNS = 12


def well_name(position: int) -> str:
    """Return the name of the well at `position`, from 0 for "A1" to 95 for "H12".

    Positions run down a column's rows, A to H, before moving to the next column.
    """
    column, row = divmod(position, len(ROWS))
    return f"{ROWS[row]}{column + 1}"


def locate(sample: int, controls: int) -> tuple[int, str]:
    """Return the plate number and the well name of one sample."""
    capacity = len(ROWS) * COLUMNS - controls
    plate = (sample - 1) // capacity + 1
    position = controls + (sample - 1) % capacity
    return plate, well_name(position)


def pick_list(samples: list[int], controls: int) -> list[tuple[int, str]]:
    """Return (plate number, well name) for each of the sample numbers, in the order given.

    Samples and plates are numbered from 1. A plate has 96 wells. Its first `controls`
    positions (0 to 16 of them) hold controls, and samples fill the rest in order.
    """
    return [locate(sample, controls) for sample in samples]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def fill_the_plates(samples: list[int], controls: int) -> list[tuple[int, str]]:
    wells = [row + str(column) for column in range(1, 13) for row in "ABCDEFGH"]
    filled = [(plate, well) for plate in range(1, 7) for well in wells[controls:]]
    return [filled[sample - 1] for sample in samples]


sample_numbers = st.integers(1, 400) | st.sampled_from([80, 88, 92, 96, 160, 176, 184, 192])

SPEC = Spec(
    title="Microplate pick list",
    description="A laboratory robot is told where to find samples on 96-well plates.",
    entry=pick_list,
    inputs=st.tuples(
        st.lists(sample_numbers, min_size=1, max_size=5),
        st.sampled_from([0, 4, 8, 16]) | st.integers(0, 16),
    ),
    examples=[
        (([1, 9], 0), [(1, "A1"), (1, "A2")]),
        (([3, 100], 4), [(1, "G1"), (2, "D2")]),
        (([87, 88, 89], 8), [(1, "G12"), (1, "H12"), (2, "A2")]),
    ],
    oracle=fill_the_plates,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="medium",
        flaws=[Flaw("off_by_one", "(sample - 1) // capacity", "sample // capacity")],
    ),
)
