def mild_spells(lows: list[int], hardiness: int) -> list[tuple[int, int]]:
    """Return each unbroken run of nights warmer than `hardiness`, in order.

    A run is given as (index of its first night, number of nights).
    """
    spells = []
    start = 0
    for night, low in enumerate(lows):
        if low <= hardiness:
            spells.append((start, night - start))
            start = night + 1
    spells.append((start, len(lows) - start))
    return [(first, nights) for first, nights in spells if nights > 0]


def sowing_days(lows: list[int], hardiness: int, nights_needed: int) -> list[int]:
    """Return, in order, the indexes in `lows` at which a crop can be sown.

    `lows` holds the forecast lowest temperature of each night. Starting with the night of
    sowing, the crop needs `nights_needed` nights in a row (at least 1) that are in the
    forecast and warmer than `hardiness`.
    """
    days: list[int] = []
    for first, nights in mild_spells(lows, hardiness):
        days.extend(range(first, first + nights - nights_needed + 1))
    return days


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def try_every_day(lows: list[int], hardiness: int, nights_needed: int) -> list[int]:
    return [
        day
        for day in range(len(lows))
        if sum(low > hardiness for low in lows[day : day + nights_needed]) == nights_needed
    ]


SPEC = Spec(
    title="Sowing days",
    description="A grower picks the days on which seedlings will escape the frost.",
    entry=sowing_days,
    inputs=st.tuples(
        st.lists(st.integers(-2, 9), min_size=2, max_size=12), st.integers(-2, 2), st.integers(1, 3)
    ),
    examples=[
        (([3, 4, 5, 0], 0, 2), [0, 1]),
        (([-1, 2, -2], 0, 2), []),
        (([4, 2, -1, 3, 6, 5], 1, 2), [0, 3, 4]),
    ],
    oracle=try_every_day,
    curated=Curated(
        task_id="fix_logic_bug",
        difficulty="medium",
        flaws=[Flaw("edge_case", "    spells.append((start, len(lows) - start))\n", "")],
    ),
)
