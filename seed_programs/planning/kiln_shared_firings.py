from operator import itemgetter


def firing_temperatures(pots: list[tuple[int, int]]) -> list[int]:
    """Return the kiln temperatures, ascending, that fire all `pots`.

    Each pot tolerates (low, high), both inclusive. The kiln is set in multiples of 10.
    Each firing is as hot as all unfired pots tolerate, and takes every pot that it suits.
    Raise ValueError if no setting suits some pot. The list is not changed.
    """
    firings: list[int] = []
    for low, high in sorted(pots, key=itemgetter(1)):
        setting = high - high % 10
        if setting < low:
            raise ValueError("no setting suits this pot")
        if not firings or firings[-1] < low:
            firings.append(setting)
    return firings


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def fire_until_empty(pots: list[tuple[int, int]]) -> list[int]:
    left = [{t for t in range(low, high + 1) if t % 10 == 0} for low, high in pots]
    if not all(left):
        raise ValueError
    used = []
    while left:
        used.append(min(map(max, left)))
        left = [suits for suits in left if used[-1] not in suits]
    return used


def fires_every_pot(result: list[int], pots: list[tuple[int, int]]) -> bool:
    return all(any(low <= heat <= high for heat in result) for low, high in pots)


pot = st.builds(
    lambda low, width: (low, low + width),
    st.sampled_from([900, 905, 910, 911, 920, 930, 939, 950]),
    st.sampled_from([10, 15, 20, 9, 30, 45, 5]),
)

SPEC = Spec(
    title="Kiln firings",
    description="A pottery fires pots with different glazes together where their ranges allow.",
    entry=firing_temperatures,
    inputs=st.tuples(st.lists(pot, max_size=6)),
    examples=[
        (([(920, 950), (900, 925), (930, 945)],), [920, 940]),
        (([(911, 919)],), ValueError),
        (([],), []),
    ],
    oracle=fire_until_empty,
    properties=[fires_every_pot],
    keeps_arguments=True,
    names={
        "firing_temperatures": ["plan_firings", "kiln_settings"],
        "firings": ["runs", "chosen"],
        "setting": ["heat", "dial"],
        "low": ["coolest", "minimum"],
        "high": ["hottest", "maximum"],
    },
)
