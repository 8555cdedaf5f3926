import re


def fresh_for(header: str, age: int) -> int:
    """Return the seconds for which a response, `age` seconds old, stays fresh (at least 0).

    `header` holds distinct directives in any letter case, split by commas and optional spaces.
    Its lifetime is N of "s-maxage=N", else of "max-age=N", else 60.
    "private" or "no-store" makes the result 0. Other directives are ignored.
    """
    directives = dict(re.findall(r"([a-z-]+)=?(\d*)", header.lower()))
    if "private" in directives or "no-store" in directives:
        return 0
    lifetime = directives.get("s-maxage", directives.get("max-age", "60"))
    remaining = int(lifetime) - age
    return max(remaining, 0)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def split_by_hand(header: str, age: int) -> int:
    words = header.replace(" ", "").casefold().split(",")
    if {"private", "no-store"} & set(words):
        return 0
    found = [w[len(p) :] for p in ("s-maxage=", "max-age=") for w in words if w.startswith(p)]
    return len(range(age, int(found[0]) if found else 60))


def never_negative(seconds: int, header: str, age: int) -> bool:
    return seconds >= 0


timed = st.builds(
    str.format,
    st.sampled_from(["max-age={}", "Max-Age={}", "s-maxage={}", "min-fresh={}"]),
    st.integers(0, 120),
)
flag = st.sampled_from(["public", "immutable", "no-transform", "Private", "no-store"])

SPEC = Spec(
    title="Shared cache freshness",
    description="A proxy reads a Cache-Control header to see how long it may serve a response.",
    entry=fresh_for,
    inputs=st.tuples(
        st.builds(
            str.join,
            st.sampled_from([",", ", "]),
            st.lists(timed | flag, max_size=3, unique_by=lambda d: d.lower().split("=")[0]),
        ),
        st.integers(0, 65),
    ),
    examples=[
        (("Max-Age=90, public", 20), 70),
        (("max-age=90,s-maxage=10", 20), 0),
        (("", 15), 45),
        (("private, max-age=90", 0), 0),
    ],
    oracle=split_by_hand,
    properties=[never_negative],
    names={
        "fresh_for": ["seconds_fresh", "freshness_left"],
        "header": ["cache_control", "header_text"],
        "directives": ["settings", "parsed"],
        "lifetime": ["ttl", "allowed"],
        "remaining": ["left", "time_left"],
    },
)
