from bisect import bisect_right


def stay_income(arrive: int, leave: int, nightly: int) -> int:
    """Return what a stay pays: `nightly` per night, with every seventh night free."""
    nights = leave - arrive
    return (nights - nights // 7) * nightly


def best_income(requests: list[tuple[int, int, int]], cleaning: int) -> int:
    """Return the most that one cabin earns from a choice of `requests`, or 0 from none.

    A request is (arrival day, later departure day, nightly rate), and pays `stay_income`.
    The next guest may arrive `cleaning` days after a departure, or later; `cleaning` is
    not negative. The list is not changed. Must handle 40,000 requests.
    """
    free_days: list[int] = []
    best = [0]
    for arrive, leave, nightly in sorted(requests, key=lambda request: request[1]):
        compatible = bisect_right(free_days, arrive)
        accepted = best[compatible] + stay_income(arrive, leave, nightly)
        best.append(max(best[-1], accepted))
        free_days.append(leave + cleaning)
    return best[-1]


# ---- spec ----
import itertools

from hypothesis import strategies as st

from buglab.spec import Spec


def every_guest_list(requests: list[tuple[int, int, int]], cleaning: int) -> int:
    return max(
        sum(rate for a, b, rate in chosen for night in range(1, b - a + 1) if night % 7)
        for size in range(len(requests) + 1)
        for chosen in itertools.combinations(sorted(requests), size)
        if all(x[1] + cleaning <= y[0] for x, y in itertools.pairwise(chosen))
    )


def look_back(requests: list[tuple[int, int, int]], cleaning: int) -> int:
    free_days: list[int] = []
    totals: list[int] = []
    for arrive, leave, nightly in sorted(requests, key=lambda request: request[1]):
        earlier = 0
        for index in range(bisect_right(free_days, arrive)):
            earlier = max(earlier, totals[index])
        totals.append(earlier + stay_income(arrive, leave, nightly))
        free_days.append(leave + cleaning)
    return max(totals, default=0)


def beats_any_one_night(result: int, requests: list[tuple[int, int, int]], cleaning: int) -> bool:
    return all(result >= rate for _, _, rate in requests)


stay = st.builds(
    lambda day, nights, rate: (day, day + nights, rate),
    st.integers(0, 15),
    st.sampled_from([1, 2, 3, 4, 6, 7, 8, 14]),
    st.integers(1, 9),
)

SPEC = Spec(
    title="Cabin bookings",
    description="The owner of a holiday cabin accepts the booking requests that pay best.",
    entry=best_income,
    inputs=st.tuples(st.lists(stay, max_size=7), st.integers(0, 2)),
    examples=[
        (([(3, 5, 4), (0, 2, 5)], 1), 18),
        (([(3, 5, 4), (0, 2, 5)], 2), 10),
        (([(0, 7, 3), (1, 3, 8)], 0), 18),
        (([], 1), 0),
    ],
    oracle=every_guest_list,
    properties=[beats_any_one_night],
    keeps_arguments=True,
    textbook=True,
    large=[
        ("[(i, i + 1, 2) for i in range(40_000)], 0", 80_000),
        ("[(2 * i, 2 * i + 2, 3) for i in range(40_000)], 1", 120_000),
    ],
    naive={best_income: look_back},
    names={
        "best_income": ["max_takings", "season_income"],
        "stay_income": ["stay_price", "booking_value"],
        "requests": ["enquiries", "bookings"],
        "cleaning": ["turnaround", "gap_days"],
        "free_days": ["ready_on", "vacant_from"],
    },
)
