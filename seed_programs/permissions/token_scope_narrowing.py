from fnmatch import fnmatchcase


def narrow_scopes(requested: list[str], rules: list[str]) -> list[str]:
    """Return the granted scopes among `requested`, sorted and without repeats.

    Each of `rules` is a pattern in which "*" matches any text. It grants the scopes that it
    matches in full, or refuses them if it is prefixed with "!". The last matching rule
    decides, and a scope that no rule matches is refused.
    """
    granted: set[str] = set()
    for rule in rules:
        pattern = rule.removeprefix("!")
        matched = {scope for scope in requested if fnmatchcase(scope, pattern)}
        if rule.startswith("!"):
            granted -= matched
        else:
            granted |= matched
    return sorted(granted)


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def read_backwards(requested: list[str], rules: list[str]) -> list[str]:
    def verdict(text: str) -> bool:
        hits = [r for r in rules if re.fullmatch(r.lstrip("!").replace("*", ".*"), text)]
        return bool(hits) and hits[-1][0] != "!"

    return list(filter(verdict, sorted(set(requested))))


def nothing_unasked(result: list[str], requested: list[str], rules: list[str]) -> bool:
    return set(result) <= set(requested)


scope_texts = ["doc:r", "doc:w", "mail:r", "mail:w", "cal:r"]
globs = st.sampled_from(["*", "doc:*", "*:r", "*:w", "mail:*", "doc", *scope_texts])

SPEC = Spec(
    title="Token scopes",
    description="A sign-in service trims the scopes that an app asks for to what its rules allow.",
    entry=narrow_scopes,
    inputs=st.tuples(
        st.lists(st.sampled_from(scope_texts), min_size=2, max_size=6),
        st.lists(
            st.builds(str.__add__, st.sampled_from(["", "", "!"]), globs), min_size=2, max_size=5
        ),
    ),
    examples=[
        ((["mail:r", "doc:w", "doc:r"], ["*", "!*:w"]), ["doc:r", "mail:r"]),
        ((["doc:w", "doc:w"], ["!doc:w", "doc:*"]), ["doc:w"]),
        ((["doc:r"], ["doc"]), []),
    ],
    oracle=read_backwards,
    properties=[nothing_unasked],
    names={
        "narrow_scopes": ["granted_scopes", "filter_scopes"],
        "requested": ["wanted", "asked_for"],
        "granted": ["allowed", "approved"],
        "matched": ["affected", "covered"],
        "pattern": ["wildcard", "template"],
    },
)
