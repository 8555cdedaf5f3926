def best_standby_pay(offers: list[int], penalty: int) -> int:
    """Return the most a nurse can earn by choosing standby nights.

    `offers` holds the pay for consecutive nights. Three nights in a row are forbidden,
    and the second of two in a row pays `penalty` less, even if that makes it negative.
    Taking no nights earns 0.
    """
    rested = 0
    single = 0
    double = 0
    for night, pay in enumerate(offers):
        previous = max(rested, single, double)
        if night > 0:
            double = single + pay - penalty
        single = rested + pay
        rested = previous
    return max(rested, single, double)


# ---- spec ----
import itertools

from hypothesis import strategies as st

from buglab.spec import Spec


def try_every_rota(offers: list[int], penalty: int) -> int:
    rotas = ("".join(r) for r in itertools.product("01", repeat=len(offers)))
    return max(
        sum(pay for pay, flag in zip(offers, rota, strict=True) if flag == "1")
        - penalty * rota.count("11")
        for rota in rotas
        if "111" not in rota
    )


def beats_alternate_nights(result: int, offers: list[int], penalty: int) -> bool:
    return max(sum(offers[::2]), sum(offers[1::2])) <= result <= sum(offers)


SPEC = Spec(
    title="Standby nights",
    description="A nurse picks the best-paid standby nights that the rest rules allow.",
    entry=best_standby_pay,
    inputs=st.tuples(st.lists(st.integers(0, 20), max_size=8), st.integers(0, 8)),
    examples=[(([10, 10, 1], 2), 18), (([10, 10, 10], 0), 20), (([], 3), 0), (([4, 5], 8), 5)],
    oracle=try_every_rota,
    properties=[beats_alternate_nights],
    names={
        "best_standby_pay": ["top_earnings", "max_night_pay"],
        "offers": ["rates", "fees"],
        "penalty": ["deduction", "docked"],
        "rested": ["off_duty", "idle"],
        "previous": ["best_so_far", "earlier"],
    },
)
