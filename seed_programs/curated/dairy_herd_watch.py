def daily_yields(milkings: list[tuple[str, int, int]]) -> dict[str, list[int]]:
    """Map each cow to her total litres on each day that she was milked, earliest first."""
    by_cow: dict[str, dict[int, int]] = {}
    for cow, day, litres in milkings:
        days = by_cow.setdefault(cow, {})
        days[day] = days.get(day, 0) + litres
    return {cow: [days[day] for day in sorted(days)] for cow, days in by_cow.items()}


def has_dropped(yields: list[int], percent: int) -> bool:
    """Return whether some yield is more than `percent` percent below the best before it."""
    best = 0
    for litres in yields:
        if litres * 100 < best * (100 - percent):
            return True
        best = max(best, litres)
    return False


def cows_to_check(milkings: list[tuple[str, int, int]], percent: int) -> list[str]:
    """Return, sorted, the cows for whose `daily_yields` `has_dropped` is true.

    A milking is (cow, day, litres), and `milkings` come in any order.
    """
    herd = daily_yields(milkings)
    return sorted(cow for cow, yields in herd.items() if has_dropped(yields, percent))


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def compare_all_days(milkings: list[tuple[str, int, int]], percent: int) -> list[str]:
    def total(cow: str, day: int) -> int:
        return sum(m[2] for m in milkings if m[:2] == (cow, day))

    return sorted(
        {
            cow
            for cow, early, _ in milkings
            for other, late, _ in milkings
            if cow == other
            and early < late
            and 100 * (total(cow, early) - total(cow, late)) > percent * total(cow, early)
        }
    )


milking = st.tuples(st.sampled_from(["Bo", "Jo"]), st.integers(1, 5), st.integers(8, 20))
decline = st.lists(st.integers(12, 20), min_size=3, max_size=5).map(
    lambda litres: [("Flo", day, n) for day, n in enumerate(sorted(litres, reverse=True), 1)]
)

SPEC = Spec(
    title="Dairy herd watch",
    description="A fall in a cow's milk can be a sign of illness, so the parlour lists such cows.",
    entry=cows_to_check,
    inputs=st.tuples(
        st.builds(list.__add__, st.lists(milking, max_size=6), decline | st.just([])),
        st.sampled_from([10, 20, 25, 50]),
    ),
    examples=[
        (([("Bo", 2, 10), ("Bo", 1, 20), ("Jo", 1, 9)], 25), ["Bo"]),
        (([("Jo", 1, 20), ("Jo", 2, 8), ("Jo", 2, 7)], 25), []),
        (([("Flo", 1, 20), ("Flo", 2, 17), ("Flo", 3, 14)], 20), ["Flo"]),
    ],
    oracle=compare_all_days,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[Flaw("variable_error", "best = max(best, litres)", "best = litres")],
    ),
)
