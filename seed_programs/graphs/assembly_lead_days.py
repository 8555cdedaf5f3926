def lead_days(parts: dict[str, list[str]], days: dict[str, int], item: str) -> int:
    """Return the days needed to get `item`.

    `parts` lists each assembly's components, without cycles. An item missing from `days`
    is in stock and needs no time. Any other takes its own days once all its components,
    if any, are ready. They are obtained in parallel, and three or more add one day of sorting.
    """
    if item not in days:
        return 0
    components = parts.get(item, [])
    wait = 0
    for component in components:
        wait = max(wait, lead_days(parts, days, component))
    if len(components) >= 3:
        wait += 1
    return wait + days[item]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def bottom_up(parts: Any, days: Any, item: str) -> int:
    ready = dict.fromkeys("abcdef", 0)
    for _ in range(6):
        for name, own in days.items():
            below = parts.get(name, [])
            ready[name] = own + (len(below) > 2) + max([0, *(ready[b] for b in below)])
    return ready[item]


def no_sooner_than_own_days(result: int, parts: Any, days: dict[str, int], item: str) -> bool:
    return result >= days.get(item, 0)


SPEC = Spec(
    title="Assembly lead time",
    description="A workshop quotes how long an item takes, from its bill of materials.",
    entry=lead_days,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {
                n: st.lists(st.sampled_from("abcdef"[i + 1 :]), min_size=1, max_size=4, unique=True)
                for i, n in enumerate("abc")
            }
        ),
        st.dictionaries(st.sampled_from("abcdef"), st.integers(1, 9), min_size=4),
        st.sampled_from("aab"),
    ),
    examples=[
        (({"a": ["b", "c"]}, {"a": 2, "b": 5, "c": 3}, "a"), 7),
        (({"a": ["b", "c", "d"]}, {"a": 2, "c": 3}, "a"), 6),
        (({"a": ["b"]}, {"b": 4}, "a"), 0),
    ],
    oracle=bottom_up,
    properties=[no_sooner_than_own_days],
    names={
        "lead_days": ["lead_time", "days_to_obtain"],
        "parts": ["bill", "made_of"],
        "item": ["product", "article"],
        "wait": ["delay", "slowest"],
        "component": ["piece", "child"],
    },
)
