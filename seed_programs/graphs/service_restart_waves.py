from collections import defaultdict


def affected(links: list[tuple[str, str, bool]], patched: list[str]) -> set[str]:
    """Return the services to restart: the `patched`, and all that hard-depend on one of those.

    A link (client, server, hard) says that client depends on server. A restart spreads along
    chains of hard links, but not along soft ones.
    """
    clients = defaultdict(list)
    for client, server, hard in links:
        if hard:
            clients[server].append(client)
    found = set(patched)
    stack = list(patched)
    while stack:
        for client in clients[stack.pop()]:
            if client not in found:
                found.add(client)
                stack.append(client)
    return found


def unblocked(links: list[tuple[str, str, bool]], waiting: set[str]) -> list[str]:
    """Return, sorted, the `waiting` services that have no link to a waiting server."""
    blocked = {client for client, server, _ in links if server in waiting}
    return sorted(waiting - blocked)


def restart_waves(
    links: list[tuple[str, str, bool]], patched: list[str], width: int
) -> list[list[str]]:
    """Return the waves in which the `affected` services restart.

    Each wave takes the alphabetically first `width` (at least 1) of the `unblocked` services.
    When all that wait are blocked, soft links are ignored for that wave, and it takes only
    the first such service. Raise ValueError if all are blocked even then.
    """
    waiting = affected(links, patched)
    hard_links = [link for link in links if link[2]]
    waves = []
    while waiting:
        wave = unblocked(links, waiting)[:width]
        if not wave:
            wave = unblocked(hard_links, waiting)[:1]
        if not wave:
            raise ValueError("hard dependencies form a cycle")
        waves.append(wave)
        waiting.difference_update(wave)
    return waves


# ---- spec ----
import itertools
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def by_blocking_level(links: Any, patched: list[str], width: int) -> list[list[str]]:
    left = set(patched)
    for _ in links:
        left |= {a for a, b, hard in links if hard and b in left}
    waves = []
    while left:
        level = {s: max([0, *(1 + h for a, b, h in links if a == s and b in left)]) for s in left}
        lowest = min(level.values())
        if lowest == 2:
            raise ValueError
        waves.append([s for s in sorted(left) if level[s] == lowest][: 1 if lowest else width])
        left -= set(waves[-1])
    return waves


def restarts_patched_once(
    result: list[list[str]], links: Any, patched: list[str], width: int
) -> bool:
    order = [name for wave in result for name in wave]
    return all(order.count(name) == 1 for name in patched)


SERVICES = ["api", "db", "mq", "ui"]
dependency = st.builds(
    lambda pair, hard: (*pair, hard),
    st.sampled_from(list(itertools.permutations(SERVICES, 2))),
    st.booleans(),
)

SPEC = Spec(
    title="Restart waves",
    description="After patching, services restart in waves, servers before their clients.",
    entry=restart_waves,
    inputs=st.tuples(
        st.lists(dependency, min_size=2, max_size=6, unique_by=lambda link: link[:2]),
        st.lists(st.sampled_from(SERVICES), min_size=1, max_size=3, unique=True),
        st.integers(1, 3),
    ),
    examples=[
        (([("api", "db", True), ("ui", "api", False)], ["db", "mq"], 2), [["db", "mq"], ["api"]]),
        (([("api", "db", True), ("db", "api", False)], ["db"], 2), [["db"], ["api"]]),
        (([("api", "db", True), ("db", "api", True)], ["db"], 1), ValueError),
        (([], [], 1), []),
    ],
    oracle=by_blocking_level,
    properties=[restarts_patched_once],
    names={
        "restart_waves": ["rollout_plan", "plan_restarts"],
        "patched": ["updated", "changed"],
        "width": ["wave_size", "parallelism"],
        "found": ["reached", "seen"],
        "stack": ["to_visit", "frontier"],
    },
)
