def storm_size(calls: dict[str, list[tuple[str, int]]], service: str) -> int:
    """Return the most requests that one request to `service` can cause, itself included.

    `calls` maps a service to its (callee, retries) pairs and has no cycles; a service that
    is missing calls nobody. For each request it gets, a service tries each pair's callee once
    plus its retries, of which at most 3 are allowed.
    """
    if service not in calls:
        return 1
    total = 1
    for callee, retries in calls[service]:
        attempts = 1 + min(retries, 3)
        total += attempts * storm_size(calls, callee)
    return total


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def count_by_wave(calls: dict[str, list[tuple[str, int]]], service: str) -> int:
    wave, seen = [service], 0
    while wave:
        seen += len(wave)
        wave = [c for s in wave for c, r in calls.get(s, []) for n in range(4) if n <= r]
    return seen


def exceeds_fan_out(total: int, calls: dict[str, Any], service: str) -> bool:
    return total > len(calls.get(service, []))


def edges(*callees: str) -> st.SearchStrategy[Any]:
    return st.lists(st.tuples(st.sampled_from(callees), st.integers(0, 5)), max_size=2)


SPEC = Spec(
    title="Retry storm",
    description="Retries at every layer of a system multiply the requests during an outage.",
    entry=storm_size,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {"web": edges("api", "auth", "db"), "api": edges("auth", "db")},
            optional={"auth": edges("db")},
        ),
        st.sampled_from(["web", "web", "api"]),
    ),
    examples=[
        (({"web": [("api", 1)], "api": [("db", 2)]}, "web"), 9),
        (({"web": [("db", 5), ("auth", 0)]}, "web"), 6),
        (({}, "db"), 1),
    ],
    oracle=count_by_wave,
    properties=[exceeds_fan_out],
    names={
        "storm_size": ["worst_case_requests", "amplification"],
        "calls": ["call_graph", "dependencies"],
        "service": ["target", "node"],
        "total": ["requests", "load"],
        "attempts": ["tries", "sends"],
    },
)
