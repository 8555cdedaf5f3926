from typing import Any

Unit = tuple[str, int, Any]


def demand_of(unit: Unit) -> int:
    """Return the cores that `unit` wants: a team's own wish, or the sum over a division."""
    content = unit[2]
    if isinstance(content, int):
        return content
    return sum(demand_of(child) for child in content)


def share_out(cores: int, weights: list[int], demands: list[int]) -> list[int]:
    """Deal `cores` among siblings with the given `weights` and `demands`.

    Dealing goes in rounds, through the siblings in list order. On its turn a sibling takes
    as many cores as its weight, but no more than it still wants or than are left. It ends
    when the cores run out or every demand is met.
    """
    shares = [0] * len(demands)
    pool = min(cores, sum(demands))
    while pool > 0:
        for position, weight in enumerate(weights):
            portion = min(weight, demands[position] - shares[position], pool)
            shares[position] += portion
            pool -= portion
    return shares


def cascade(units: list[Unit], cores: int, prefix: str | None = None) -> dict[str, int]:
    """Return the cores of every team at or under `units`, by path, `prefix` in front."""
    weights = [unit[1] for unit in units]
    shares = share_out(cores, weights, [demand_of(unit) for unit in units])
    quotas = {}
    for (label, _, content), share in zip(units, shares, strict=True):
        path = label if prefix is None else f"{prefix}/{label}"
        if isinstance(content, int):
            quotas[path] = share
        else:
            quotas.update(cascade(content, share, path))
    return quotas


def team_quotas(units: list[Unit], capacity: int) -> dict[str, int]:
    """Map the path of each team that gets any cores, such as "a/b", to its cores.

    A unit is (name, positive weight, content). A team's content is the number of cores it
    wants, and a division's is a list of units. Siblings have distinct names. A tenth of
    `capacity`, rounded down, is held back. The rest is dealt among `units` by `share_out`,
    and each division deals what it gets among its own units in the same way.
    """
    reserve = capacity // 10
    quotas = cascade(units, capacity - reserve)
    return {path: share for path, share in quotas.items() if share > 0}


# ---- spec ----
from collections import Counter

from hypothesis import strategies as st

from buglab.spec import Spec


def ticket_order(units: Any, capacity: int) -> dict[str, int]:
    def tickets(level: Any) -> list[str]:
        rows = []
        for i, (name, w, body) in enumerate(level):
            own = [name] * body if isinstance(body, int) else [f"{name}/{t}" for t in tickets(body)]
            rows += [(k // w, i, k, t) for k, t in enumerate(own)]
        return [row[3] for row in sorted(rows)]

    return dict(Counter(tickets(units)[: -(-9 * capacity // 10)]))


def within_capacity(result: dict[str, int], units: Any, capacity: int) -> bool:
    return sum(result.values()) <= capacity


def siblings(body: Any, least: int) -> Any:
    rows = st.lists(st.tuples(st.integers(1, 3), body), min_size=least, max_size=3)
    return rows.map(lambda drawn: [("abc"[i], *row) for i, row in enumerate(drawn)])


wish = st.integers(0, 9)

SPEC = Spec(
    title="Cluster quota cascade",
    description="A compute cluster's cores are handed down an organisation chart by weight.",
    entry=team_quotas,
    inputs=st.tuples(siblings(wish | siblings(wish | siblings(wish, 1), 1), 2), st.integers(0, 25)),
    examples=[
        (([("a", 2, 9), ("b", 1, 9)], 10), {"a": 6, "b": 3}),
        (([("a", 1, 1), ("b", 1, [("a", 3, 5), ("b", 1, 5)])], 6), {"a": 1, "b/a": 4, "b/b": 1}),
        (([("a", 3, 4), ("b", 1, 2)], 2), {"a": 2}),
    ],
    oracle=ticket_order,
    properties=[within_capacity],
    names={
        "team_quotas": ["allocate_cores", "assign_quotas"],
        "share_out": ["deal_cores", "deal_rounds"],
        "demand_of": ["total_wish", "cores_wanted"],
        "pool": ["undealt", "spare"],
        "portion": ["helping", "taken"],
        "reserve": ["headroom", "held_back"],
    },
)
