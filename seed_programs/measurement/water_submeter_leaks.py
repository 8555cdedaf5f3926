from collections import defaultdict

Meter = tuple[int, int | None]


def downstream_of(meters: list[Meter]) -> dict[int, list[int]]:
    """Map each meter to those that it feeds directly. A meter that feeds none maps to []."""
    children = defaultdict(list)
    for number, (parent, _) in enumerate(meters):
        children[parent].append(number)
    return children


def flow_through(meters: list[Meter], children: dict[int, list[int]], number: int) -> int:
    """Return a meter's reading or, if it is broken, the total flow of the meters it feeds."""
    reading = meters[number][1]
    if reading is not None:
        return reading
    return sum(flow_through(meters, children, child) for child in children[number])


def verdict(reading: int, delivered: int, allowance: int) -> str:
    """Judge a meter by its `reading` and the flow `delivered` through the meters it feeds.

    It is "fault" if more is delivered than was read, "leak" if the loss is more than
    `allowance` percent of the reading, and otherwise "sound".
    """
    loss = reading - delivered
    if loss < 0:
        return "fault"
    if loss * 100 > reading * allowance:
        return "leak"
    return "sound"


def audit_mains(meters: list[Meter], allowance: int) -> list[tuple[int, str, int]]:
    """Return (meter, verdict, absolute discrepancy) for the meters that are not sound.

    `meters[i]` is (the earlier meter that feeds meter i, or -1; its reading, or None if it is
    broken). Broken meters and those that feed no other are not judged. The largest
    discrepancy comes first, and the lower meter number on a tie.
    """
    children = downstream_of(meters)
    findings = []
    for number, (_, reading) in enumerate(meters):
        if reading is None or not children[number]:
            continue
        delivered = sum(flow_through(meters, children, child) for child in children[number])
        state = verdict(reading, delivered, allowance)
        if state != "sound":
            findings.append((number, state, abs(reading - delivered)))
    return sorted(findings, key=lambda finding: -finding[2])


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def push_flows_upstream(meters: list[Meter], allowance: int) -> list[tuple[int, str, int]]:
    below: dict[int, int] = {}
    rows = []
    for i, (up, shown) in reversed(list(enumerate(meters))):
        below[up] = below.get(up, 0) + (below.get(i, 0) if shown is None else shown)
        if (
            shown is not None
            and i in below
            and not shown * (100 - allowance) <= 100 * below[i] <= 100 * shown
        ):
            rows.append((-abs(shown - below[i]), i, "leak" if below[i] < shown else "fault"))
    return [(i, word, -gap) for gap, i, word in sorted(rows)]


def only_working_feeders(result: Any, meters: list[Meter], allowance: int) -> bool:
    feeders = [up for up, _ in meters]
    return all(i in feeders and meters[i][1] is not None and gap > 0 for i, _, gap in result)


def mains(n: int) -> Any:
    dial = st.sampled_from([10, 8, 5, 4, 3, 2, 1, 0, 9, 20, None, None, None])
    return st.tuples(
        *(st.tuples(st.sampled_from(range(i - 1, -2, -1)), dial) for i in range(n))
    ).map(list)


SPEC = Spec(
    title="Water submeter leaks",
    description="An estate compares each water meter with those that it feeds to locate leaks.",
    entry=audit_mains,
    inputs=st.tuples(st.integers(3, 9).flatmap(mains), st.sampled_from([10, 20, 25, 50, 0])),
    examples=[
        (([(-1, 10), (0, 4), (0, 5)], 10), []),
        (([(-1, 20), (0, None), (1, 8), (1, 3)], 25), [(0, "leak", 9)]),
        (([(-1, 4), (0, 5), (1, 2)], 20), [(1, "leak", 3), (0, "fault", 1)]),
    ],
    oracle=push_flows_upstream,
    properties=[only_working_feeders],
    names={
        "audit_mains": ["find_leaks", "check_network"],
        "children": ["branches", "outlets"],
        "allowance": ["allowed_percent", "slack"],
        "findings": ["suspects", "problems"],
        "flow_through": ["effective_flow", "usage_of"],
    },
)
