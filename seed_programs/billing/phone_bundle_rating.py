import math


def find_tariff(number: str, tariffs: dict[str, int]) -> tuple[str, int]:
    """Return (prefix, cents per minute) for the longest prefix of `number` in `tariffs`.

    Prefixes are not empty. Raise LookupError if there is none.
    """
    for length in range(len(number), 0, -1):
        prefix = number[:length]
        if prefix in tariffs:
            return prefix, tariffs[prefix]
    raise LookupError("no tariff for this number")


def billed_seconds(duration: int) -> int:
    """Return the seconds billed for a call of `duration` seconds.

    A call of under 3 seconds counts as 0. Any other is rounded up to a multiple of 15 seconds,
    and is billed for at least 30.
    """
    if duration < 3:
        return 0
    return max(30, math.ceil(duration / 15) * 15)


def call_price(seconds: int, per_minute: int, hour: int) -> int:
    """Return the cents for `seconds` of a call that starts in `hour`, rounded up once.

    Calls that start in hours 8 to 18, both included, cost the full rate, and others half.
    """
    divisor = 60 if 8 <= hour <= 18 else 120
    return math.ceil(seconds * per_minute / divisor)


def phone_bill(
    calls: list[tuple[str, int, int]], tariffs: dict[str, int], bundle: int
) -> tuple[dict[str, int], int]:
    """Return (cents by prefix, unused bundle seconds) for (number, hour, duration) calls.

    In the order given, calls use up the `bundle` of free seconds with their billed seconds,
    and only the seconds beyond it are priced. Numbers that start with "0" are international
    and never use the bundle. Prefixes that cost nothing in total are left out.
    Raise LookupError if any call, however short, has no tariff.
    """
    charges: dict[str, int] = {}
    for number, hour, duration in calls:
        prefix, per_minute = find_tariff(number, tariffs)
        seconds = billed_seconds(duration)
        if not number.startswith("0"):
            included = min(bundle, seconds)
            bundle -= included
            seconds -= included
        cents = call_price(seconds, per_minute, hour)
        if cents > 0:
            charges[prefix] = charges.get(prefix, 0) + cents
    return charges, bundle


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def tick_by_tick(calls: Any, tariffs: dict[str, int], bundle: int) -> Any:
    totals = dict.fromkeys(tariffs, 0)
    for dialled, when, talk in calls:
        matches = [p for p in tariffs if dialled.startswith(p)]
        if not matches:
            raise LookupError
        ticks = next(n for n in range(30, 999, 15) if n >= talk) if talk > 2 else 0
        cost = 0
        for _ in range(ticks):
            if bundle and dialled[0] != "0":
                bundle -= 1
            else:
                cost += tariffs[max(matches)] * (1 + (8 <= when <= 18))
        totals[max(matches)] += (cost + 119) // 120
    return {p: n for p, n in totals.items() if n}, bundle


def bundle_only_shrinks(result: Any, calls: Any, tariffs: Any, bundle: int) -> bool:
    return bool(0 <= result[1] <= bundle)


a_rate = st.integers(0, 70)

SPEC = Spec(
    title="Phone bill with a bundle",
    description="A phone company rates calls by prefix and time of day, after free seconds.",
    entry=phone_bill,
    inputs=st.tuples(
        st.lists(
            st.tuples(
                st.sampled_from(["71", "712", "75", "044", "01", "70", "9"]),
                st.sampled_from([7, 8, 18, 19, 20, 21]) | st.integers(0, 23),
                st.integers(1, 4) | st.integers(0, 130),
            ),
            min_size=1,
            max_size=5,
        ),
        st.fixed_dictionaries(
            {"7": a_rate, "0": a_rate}, optional={"71": a_rate, "04": a_rate, "9": a_rate}
        ),
        st.integers(0, 100),
    ),
    examples=[
        (([("712", 9, 50)], {"7": 10, "71": 20}, 30), ({"71": 10}, 0)),
        (([("01", 19, 3), ("75", 9, 2)], {"0": 50, "7": 9}, 40), ({"0": 13}, 40)),
        (([("9", 9, 1)], {"7": 9}, 0), LookupError),
    ],
    oracle=tick_by_tick,
    properties=[bundle_only_shrinks],
    names={
        "phone_bill": ["rate_calls", "monthly_call_charges"],
        "tariffs": ["rate_card", "price_list"],
        "duration": ["talk_time", "elapsed"],
        "included": ["covered", "from_bundle"],
        "charges": ["subtotals", "by_prefix"],
    },
    variants=[
        Variant(
            replace={"8 to 18": "8 to 20", "<= 18": "<= 20"},
            examples=[
                (([("7", 20, 60)], {"7": 10}, 0), ({"7": 10}, 0)),
                (([("7", 21, 60)], {"7": 10}, 0), ({"7": 5}, 0)),
            ],
        ),
        Variant(
            replace={
                "under 3 seconds": "at most 3 seconds",
                "duration < 3": "duration <= 3",
                "talk > 2": "talk > 3",
            },
            examples=[
                (([("7", 9, 3)], {"7": 10}, 0), ({}, 0)),
                (([("7", 9, 4)], {"7": 10}, 0), ({"7": 5}, 0)),
            ],
        ),
    ],
)
