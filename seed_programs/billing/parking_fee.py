import math


def parking_fee(minutes: int, hourly_rate: int, daily_cap: int) -> int:
    """Return the fee in cents for a stay of `minutes`.

    A stay of at most 15 minutes is free. Otherwise each full 24 hours costs `daily_cap`,
    and the rest costs `hourly_rate` per started hour, but never more than `daily_cap`.
    Raise ValueError if `minutes` is negative.
    """
    if minutes < 0:
        raise ValueError("a stay cannot be negative")
    if minutes <= 15:
        return 0
    days, rest = divmod(minutes, 24 * 60)
    hours = math.ceil(rest / 60)
    return days * daily_cap + min(hours * hourly_rate, daily_cap)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def feed_the_meter(minutes: int, hourly_rate: int, daily_cap: int) -> int:
    if minutes < 0:
        raise ValueError
    if minutes <= 15:
        return 0
    fee = 0
    for start in range(0, minutes, 1440):
        if minutes - start >= 1440:
            fee += daily_cap
        else:
            fee += min(daily_cap, sum(hourly_rate for _ in range(start, minutes, 60)))
    return fee


def at_most_a_cap_a_day(fee: int, minutes: int, hourly_rate: int, daily_cap: int) -> bool:
    return 0 <= fee <= (minutes // 1440 + 1) * daily_cap


near_an_hour = st.builds(lambda h, m: 60 * h + m, st.integers(0, 50), st.integers(-1, 1))

SPEC = Spec(
    title="Parking fee",
    description="A car park charges by the started hour, with a grace period and a daily cap.",
    entry=parking_fee,
    inputs=st.tuples(
        st.integers(-2, 32) | near_an_hour | st.integers(0, 5000),
        st.integers(1, 400),
        st.integers(100, 3000),
    ),
    examples=[
        ((15, 200, 1500), 0),
        ((61, 200, 1500), 400),
        ((1500, 200, 1500), 1700),
        ((-1, 200, 1500), ValueError),
    ],
    oracle=feed_the_meter,
    properties=[at_most_a_cap_a_day],
    names={
        "parking_fee": ["parking_charge", "stay_price"],
        "minutes": ["duration", "stay_minutes"],
        "daily_cap": ["day_limit", "max_per_day"],
        "rest": ["remainder", "leftover", "extra"],
        "hours": ["started_hours", "billed_hours"],
    },
    variants=[
        Variant(
            replace={"at most 15 minutes": "less than 15 minutes", "minutes <= 15": "minutes < 15"},
            examples=[((14, 200, 1500), 0), ((15, 200, 1500), 200)],
        ),
        Variant(
            replace={"at most 15 minutes": "at most 30 minutes", "minutes <= 15": "minutes <= 30"},
            examples=[((30, 200, 1500), 0), ((31, 200, 1500), 200)],
        ),
    ],
)
