from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """How soon a part can be ready, and which parts are bought for it."""

    days: int
    bought: frozenset[str]


def working_finish(start: int, work_days: int) -> int:
    """Return the day after the last day worked, for a job that may begin on day `start`.

    The workshop is closed on days 5 and 6 of each week of seven days; day 0 begins a week.
    """
    day = start
    while work_days > 0:
        if day % 7 < 5:
            work_days -= 1
        day += 1
    return day


def fastest(
    part: str, suppliers: dict[str, int], routings: dict[str, tuple[int, list[str]]]
) -> Plan | None:
    """Return the quickest plan for `part`, or None if it can be neither bought nor made.

    A bought part is ready on its supplier's day. Making may begin on the day on which the
    last component is ready, each by its own quickest plan, and the part is ready on the day
    after the last day worked. If both ways take equally long, the part is made.
    """
    purchase = Plan(suppliers[part], frozenset([part])) if part in suppliers else None
    if part not in routings:
        return purchase
    work_days, components = routings[part]
    start = 0
    inputs: frozenset[str] = frozenset()
    for component in components:
        plan = fastest(component, suppliers, routings)
        if plan is None:
            return purchase
        start = max(start, plan.days)
        inputs |= plan.bought
    finish = working_finish(start, work_days)
    if purchase is not None and purchase.days < finish:
        return purchase
    return Plan(finish, inputs)


def lead_time(
    part: str, suppliers: dict[str, int], routings: dict[str, tuple[int, list[str]]]
) -> tuple[int, list[str]]:
    """Return (the day on which `part` is ready, the distinct parts to buy in sorted order).

    `suppliers` maps a part to its delivery day (0 or later). `routings` maps a part to
    (positive work days, one or more components), without cycles. Jobs can run side by side.
    Raise LookupError if the part cannot be had.
    """
    quickest = fastest(part, suppliers, routings)
    if quickest is None:
        raise LookupError("the part can be neither bought nor made")
    return quickest.days, sorted(quickest.bought)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def run_the_calendar(part: str, suppliers: dict[str, int], routings: Any) -> Any:
    ready: dict[str, tuple[int, list[str]]] = {}
    done = dict.fromkeys(routings, 0)
    for today in range(60):
        for code, (needed, kids) in routings.items():
            if done[code] == needed and code not in ready:
                ready[code] = (today, sorted({p for kid in kids for p in ready[kid][1]}))
        for code, arrival in suppliers.items():
            if arrival == today:
                ready.setdefault(code, (today, [code]))
        if part in ready:
            return ready[part]
        for code, (_, kids) in routings.items():
            done[code] += today % 7 not in (5, 6) and all(kid in ready for kid in kids)
    raise LookupError


def purchases_arrive_in_time(result: Any, part: str, suppliers: Any, routings: Any) -> bool:
    return all(suppliers[code] <= result[0] for code in result[1])


def routing_from(codes: str) -> st.SearchStrategy[Any]:
    return st.tuples(
        st.integers(1, 4), st.lists(st.sampled_from(codes), min_size=1, max_size=3, unique=True)
    )


SPEC = Spec(
    title="Make or buy",
    description="A planner finds the quickest way to get a part, by making or buying its pieces.",
    entry=lead_time,
    inputs=st.tuples(
        st.sampled_from("aab"),
        st.fixed_dictionaries(
            {"x": st.integers(0, 7), "y": st.integers(0, 7)},
            optional={"a": st.integers(5, 16), "b": st.integers(2, 11), "c": st.integers(0, 8)},
        ),
        st.fixed_dictionaries(
            {"a": routing_from("bcx"), "b": routing_from("xyc")}, optional={"c": routing_from("xy")}
        ),
    ),
    examples=[
        (("a", {"x": 4, "y": 1}, {"a": (2, ["y", "x"])}), (8, ["x", "y"])),
        (("a", {"a": 3, "x": 1}, {"a": (2, ["x"])}), (3, ["x"])),
        (("a", {"a": 9}, {"a": (1, ["c"])}), (9, ["a"])),
        (("a", {"x": 1}, {"a": (1, ["x", "c"])}), LookupError),
    ],
    oracle=run_the_calendar,
    properties=[purchases_arrive_in_time],
    names={
        "lead_time": ["earliest_ready", "sourcing_plan"],
        "fastest": ["best_source", "plan_part"],
        "suppliers": ["delivery_days", "vendors"],
        "routings": ["builds", "assemblies"],
        "purchase": ["buying", "from_vendor"],
        "finish": ["made_by", "completion"],
    },
)
