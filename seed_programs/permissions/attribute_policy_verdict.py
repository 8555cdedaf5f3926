from typing import Any

Condition = tuple[Any, ...]


def combine(needed: int, outcomes: list[bool | None]) -> bool | None:
    """Tell whether at least `needed` of `outcomes` are true, None standing for unknown.

    The answer is None if it depends on how the unknown ones turn out.
    """
    certain = outcomes.count(True)
    if certain >= needed:
        return True
    if certain + outcomes.count(None) < needed:
        return False
    return None


def evaluate(condition: Condition, facts: dict[str, int]) -> bool | None:
    """Return whether `condition` holds for `facts`, or None if that is unknown.

    ("min", attribute, bound) holds if the attribute is at least the bound, and is unknown
    if `facts` lacks the attribute. ("not", condition) is the opposite of its condition, and
    unknown if that is. ("some", count, conditions) holds if at least that count of the
    conditions do, as in `combine`.
    """
    kind = condition[0]
    if kind == "min":
        _, attribute, bound = condition
        return facts[attribute] >= bound if attribute in facts else None
    if kind == "not":
        inner = evaluate(condition[1], facts)
        return None if inner is None else not inner
    _, needed, parts = condition
    return combine(needed, [evaluate(part, facts) for part in parts])


def decide(rules: list[tuple[str, Condition]], facts: dict[str, int]) -> tuple[str, int | None]:
    """Return the verdict on a request with `facts`, and the index of the rule behind it.

    A rule is ("allow" or "deny", condition). The first of these that applies is returned:
    "deny" with the first deny rule that holds; "review" with the first deny rule that is
    unknown; "allow" with the first allow rule that holds; and last, "deny" with None.
    """
    doubts = []
    permits = []
    for number, (effect, condition) in enumerate(rules):
        outcome = evaluate(condition, facts)
        if effect == "allow":
            if outcome:
                permits.append(number)
        elif outcome is None:
            doubts.append(number)
        elif outcome:
            return "deny", number
    if doubts:
        return "review", doubts[0]
    if permits:
        return "allow", permits[0]
    return "deny", None


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def by_truth_degree(rules: Any, facts: dict[str, int]) -> tuple[str, int | None]:
    def degree(node: Any) -> int:
        if node[0] == "not":
            return -degree(node[1])
        if node[0] == "min":
            return 0 if node[1] not in facts else -1 if facts[node[1]] < node[2] else 1
        return int([*sorted(map(degree, node[2]), reverse=True), -1, -1][node[1] - 1])

    table = [(e, degree(c)) for e, c in rules]
    for word, row in (("deny", ("deny", 1)), ("review", ("deny", 0)), ("allow", ("allow", 1))):
        if row in table:
            return word, table.index(row)
    return "deny", None


def allowed_by_an_allow_rule(result: Any, rules: Any, facts: Any) -> bool:
    return bool(result[0] != "allow" or rules[result[1]][0] == "allow")


traits = st.sampled_from(["age", "mfa", "risk"])
leaf = st.tuples(st.just("min"), traits, st.integers(0, 3))
simple = leaf | st.tuples(st.just("not"), leaf)
group = st.tuples(st.just("some"), st.integers(1, 2), st.lists(simple, min_size=1, max_size=3))

SPEC = Spec(
    title="Attribute policy",
    description="A policy engine judges a request by attributes that may be missing.",
    entry=decide,
    inputs=st.tuples(
        st.lists(
            st.tuples(
                st.sampled_from(["allow", "deny"]),
                simple | group | st.tuples(st.just("not"), group),
            ),
            min_size=1,
            max_size=4,
        ),
        st.dictionaries(traits, st.integers(0, 3), min_size=1),
    ),
    examples=[
        (([("allow", ("min", "age", 2)), ("deny", ("min", "risk", 1))], {"age": 2}), ("review", 1)),
        (
            ([("allow", ("some", 1, [("min", "mfa", 1), ("min", "age", 2)]))], {"age": 2}),
            ("allow", 0),
        ),
        (
            ([("deny", ("min", "risk", 1)), ("deny", ("not", ("min", "mfa", 1)))], {"mfa": 0}),
            ("deny", 1),
        ),
        (([], {}), ("deny", None)),
    ],
    oracle=by_truth_degree,
    properties=[allowed_by_an_allow_rule],
    names={
        "decide": ["policy_verdict", "judge_request"],
        "evaluate": ["truth_of", "check_condition"],
        "facts": ["context", "known"],
        "certain": ["confirmed", "true_count"],
        "doubts": ["unclear", "undecided"],
        "permits": ["allowing", "grants"],
    },
)
