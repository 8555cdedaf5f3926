DAY = 24


class Dispenser:
    """A locked box that hands out tablets within a prescription's limits."""

    def __init__(self, tablets: int, gap: int, daily_max: int) -> None:
        """Start with `tablets` in the box and no doses given."""
        self.tablets = tablets
        self.gap = gap
        self.daily_max = daily_max
        self.doses: list[tuple[int, int]] = []

    def recent_total(self, hour: int) -> int:
        """Return the tablets given less than 24 hours before `hour`."""
        return sum(count for given, count in self.doses if hour - given < DAY)

    def too_soon(self, hour: int) -> bool:
        """Return whether the latest dose was given less than `gap` hours before `hour`."""
        if not self.doses:
            return False
        latest, _ = self.doses[-1]
        return hour - latest < self.gap

    def request(self, hour: int, wanted: int) -> int:
        """Give as many of the `wanted` tablets as allowed, and return that number.

        None are given if it is `too_soon`. Otherwise the box gives no more than it holds,
        and keeps the `recent_total` within `daily_max`. Giving none is not a dose.
        """
        if self.too_soon(hour):
            return 0
        allowed = self.daily_max - self.recent_total(hour)
        count = min(wanted, allowed, self.tablets)
        if count > 0:
            self.doses.append((hour, count))
            self.tablets -= count
        return count


def dispense(
    tablets: int,
    gap: int,
    daily_max: int,
    requests: list[tuple[int, int]],
) -> list[int]:
    """Return the tablets that a new `Dispenser` gives for each request.

    A request is (hour, tablets wanted, at least 1), and the hours never go down.
    """
    box = Dispenser(tablets, gap, daily_max)
    return [box.request(hour, wanted) for hour, wanted in requests]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def tablet_by_tablet(
    tablets: int, gap: int, daily_max: int, requests: list[tuple[int, int]]
) -> list[int]:
    taken: list[int] = []
    given = []
    for hour, wanted in requests:
        before = len(taken)
        if all(earlier + gap <= hour for earlier in taken):
            for _ in range(wanted):
                if len(taken) < tablets and (
                    len(taken) < daily_max or taken[-daily_max] + 24 <= hour
                ):
                    taken.append(hour)
        given.append(len(taken) - before)
    return given


request = st.tuples(st.integers(0, 10).map(lambda n: 4 * n) | st.integers(0, 40), st.integers(1, 3))

SPEC = Spec(
    title="Pill dispenser",
    description="A bedside dispenser releases pain relief on request, within set limits.",
    entry=dispense,
    inputs=st.tuples(
        st.integers(3, 14),
        st.sampled_from([4, 6, 8]),
        st.integers(2, 6),
        st.lists(request, min_size=2, max_size=8).map(sorted),
    ),
    examples=[
        ((10, 4, 6, [(0, 2), (3, 2), (4, 2)]), [2, 0, 2]),
        ((10, 4, 6, [(0, 2), (6, 2), (8, 1)]), [2, 2, 0]),
        ((5, 6, 3, [(0, 2), (8, 2), (40, 3)]), [2, 1, 2]),
    ],
    oracle=tablet_by_tablet,
    curated=Curated(
        task_id="optimize_and_fix",
        difficulty="hard",
        flaws=[
            Flaw("logic_error", "self.doses[-1]", "self.doses[0]"),
            Flaw("comparison_error", "given < DAY", "given <= DAY"),
            Flaw("variable_error", "self.tablets -= count", "self.tablets -= wanted"),
        ],
    ),
)
