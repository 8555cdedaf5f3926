from typing import Any

Node = tuple[str, int, Any]


def demand_of(node: Node) -> int:
    """Return a node's demand: its own, or the sum of its children's, but at most its cap."""
    _, cap, load = node
    if isinstance(load, int):
        return min(cap, load)
    return min(cap, sum(demand_of(child) for child in load))


def fair_split(supply: int, demands: list[int]) -> list[int]:
    """Share `supply` as if by dealing single units round the list, starting at the front.

    A demand that is met is skipped. Dealing stops when supply or demand runs out.
    """
    grants = [0] * len(demands)
    while supply > 0:
        hungry = [i for i, wanted in enumerate(demands) if grants[i] < wanted]
        if not hungry:
            break
        if supply < len(hungry):
            hungry = hungry[:supply]
        portion = min(supply // len(hungry), min(demands[i] - grants[i] for i in hungry))
        for i in hungry:
            grants[i] += portion
        supply -= portion * len(hungry)
    return grants


def allocate(supply: int, nodes: list[Node], prefix: str = "") -> dict[str, int]:
    """Split `supply` fairly among `nodes` by their demands, and so on down each group."""
    rates = {}
    grants = fair_split(supply, [demand_of(node) for node in nodes])
    for (name, _, load), grant in zip(nodes, grants, strict=True):
        if isinstance(load, list):
            rates.update(allocate(grant, load, prefix + name + "/"))
        elif grant > 0:
            rates[prefix + name] = grant
    return rates


def shape_traffic(link: int, tenants: list[Node]) -> dict[str, int]:
    """Return the rate of each flow that gets any, by its path of names joined with "/".

    A node is (name, cap, load): a flow if load is a number (its demand, 0 or more), or a group
    if load is a list of nodes. Siblings have distinct names. A tenth of `link`, rounded up, is
    held back for control traffic, and the rest is allocated among `tenants`.
    """
    reserve = (link + 9) // 10
    return allocate(link - reserve, tenants)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def unit_by_unit(link: int, tenants: list[Node]) -> dict[str, int]:
    def units(nodes: list[Node]) -> list[str]:
        lanes = [
            ([n] * load if isinstance(load, int) else [f"{n}/{p}" for p in units(load)])[:cap]
            for n, cap, load in nodes
        ]
        return [lane[turn] for turn in range(20) for lane in lanes if turn < len(lane)]

    dealt = units(tenants)[: link * 9 // 10]
    return {path: dealt.count(path) for path in dealt}


def fits_the_link(rates: dict[str, int], link: int, tenants: list[Node]) -> bool:
    return 10 * sum(rates.values()) <= 9 * link


def siblings(load: st.SearchStrategy[Any], most: int) -> st.SearchStrategy[Any]:
    return st.lists(st.tuples(st.integers(1, 14), load), min_size=1, max_size=most).map(
        lambda drawn: [(name, *rest) for name, rest in zip("abc", drawn, strict=False)]
    )


flow = st.integers(0, 9)

SPEC = Spec(
    title="Bandwidth for nested tenants",
    description="A link is shared fairly among tenants, and again among each tenant's flows.",
    entry=shape_traffic,
    inputs=st.tuples(st.integers(1, 24), siblings(flow | siblings(flow | siblings(flow, 2), 3), 3)),
    examples=[
        ((10, [("a", 9, 2), ("b", 9, 9), ("c", 9, 9)]), {"a": 2, "b": 4, "c": 3}),
        ((20, [("a", 5, [("a", 9, 4), ("b", 9, 4)]), ("b", 3, 0)]), {"a/a": 3, "a/b": 2}),
        ((11, [("a", 14, 12)]), {"a": 9}),
    ],
    oracle=unit_by_unit,
    properties=[fits_the_link],
    names={
        "shape_traffic": ["flow_rates", "share_link"],
        "fair_split": ["deal_evenly", "level_fill"],
        "supply": ["available", "budget"],
        "hungry": ["unmet", "waiting"],
        "grants": ["shares", "given"],
        "portion": ["increment", "slice_size"],
    },
)
