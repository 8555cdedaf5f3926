from typing import Any


def rule_score(rule: Any, words: list[str]) -> int:
    """Score a message's `words` against a parsed filter rule.

    A string scores its number of occurrences. ("any", *rules) scores the sum of its rules,
    ("all", *rules) the lowest, and ("unless", a, b) the score of a, or 0 if b scores at
    least 1. Groups are never empty.
    """
    if isinstance(rule, str):
        return words.count(rule)
    scores = [rule_score(operand, words) for operand in rule[1:]]
    kind = rule[0]
    if kind == "any":
        return sum(scores)
    if kind == "all":
        return min(scores)
    return 0 if scores[1] >= 1 else scores[0]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def bottom_up(rule: Any, words: list[str]) -> int:
    order = [rule]
    for item in order:
        if type(item) is tuple:
            order.extend(item[1:])
    known: dict[Any, int] = {}
    for item in reversed(order):
        if type(item) is str:
            known[item] = sum(w == item for w in words)
        elif item[0] == "unless":
            known[item] = known[item[1]] * (known[item[2]] < 1)
        else:
            got = sorted(known[x] for x in item[1:])
            known[item] = got[0] if item[0] == "all" else sum(got)
    return known[rule]


def no_words_no_score(result: int, rule: Any, words: list[str]) -> bool:
    return result >= 0 and (bool(words) or result == 0)


def groups(below: Any) -> Any:
    return st.tuples(st.sampled_from(["any", "all", "unless"]), below, below) | st.tuples(
        st.sampled_from(["any", "all"]), below, below, below
    )


terms = st.sampled_from(["win", "buy", "hi"])

SPEC = Spec(
    title="Mail rule score",
    description="A mail filter evaluates the syntax tree of a rule to a score.",
    entry=rule_score,
    inputs=st.tuples(
        groups(terms) | groups(terms | groups(terms)), st.lists(terms, min_size=2, max_size=8)
    ),
    examples=[
        ((("any", "win", ("all", "win", "buy")), ["win", "buy", "win"]), 3),
        ((("unless", "win", "hi"), ["win", "hi"]), 0),
        ((("unless", "win", "hi"), ["win", "win"]), 2),
    ],
    oracle=bottom_up,
    properties=[no_words_no_score],
    names={
        "rule_score": ["filter_score", "evaluate_rule"],
        "words": ["tokens", "message"],
        "scores": ["points", "subscores"],
        "operand": ["branch", "subrule"],
        "kind": ["operator", "tag"],
    },
    variants=[
        Variant(
            replace={
                "least 1.": "least 2.",
                "scores[1] >= 1": "scores[1] >= 2",
                "]] < 1)": "]] < 2)",
            },
            examples=[
                ((("unless", "win", "hi"), ["win", "hi"]), 1),
                ((("unless", "win", "hi"), ["hi", "win", "hi"]), 0),
            ],
        ),
        Variant(
            replace={
                "the sum of its rules": "the highest of its rules",
                "sum(scores)": "max(scores)",
                "sum(got)": "got[-1]",
            },
            examples=[
                ((("any", "win", "hi"), ["win", "hi", "hi"]), 2),
                ((("all", "win", "hi"), ["win", "hi", "hi"]), 1),
            ],
        ),
    ],
)
