def parse_version(version: str) -> tuple[int, ...]:
    """Return one to three dot-separated numbers as three, padded with zeros."""
    numbers = [int(part) for part in version.split(".")]
    return tuple(numbers + [0] * (3 - len(numbers)))


def satisfies(version: str, clause: str) -> bool:
    """Tell whether `version` meets one clause: a sign and then a version V.

    "+V" means V or later, "<V" earlier than V, and "!V" anything but V. "~V" means that
    the padded `version` starts with the numbers written in V: "~1.2" allows 1.2.7.
    """
    sign, written = clause[0], clause[1:]
    have, bound = parse_version(version), parse_version(written)
    if sign == "+":
        return have >= bound
    if sign == "<":
        return have < bound
    if sign == "!":
        return have != bound
    depth = written.count(".") + 1
    return have[:depth] == bound[:depth]


def allowed_versions(releases: list[str], requirement: str) -> list[str]:
    """Return the `releases` that meet every space-separated clause, newest first.

    Equal versions, like "1" and "1.0", keep their order. `releases` is not changed.
    """
    clauses = requirement.split()
    ranked = sorted(releases, key=parse_version, reverse=True)
    return [release for release in ranked if all(satisfies(release, c) for c in clauses)]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def as_intervals(releases: list[str], requirement: str) -> list[str]:
    def code(dotted: str) -> int:
        return int("".join(n.zfill(2) for n in dotted.split(".")).ljust(6, "0"))

    left = list(releases)
    for rule in requirement.split():
        v = code(rule[1:])
        span = [10_000, 100, 1][rule.count(".")]
        zone = {"+": range(v, 10**6), "<": range(v), "!": range(v, v + 1), "~": range(v, v + span)}
        left = [r for r in left if (code(r) in zone[rule[0]]) != (rule[0] == "!")]
    return sorted(left, key=lambda r: -code(r))


def invents_none(result: list[str], releases: list[str], requirement: str) -> bool:
    return all(result.count(r) == releases.count(r) for r in result)


dotted_numbers = st.sampled_from(
    ["1", "1.0", "1.2", "1.2.0", "1.2.7", "1.10", "2", "2.0.1", "0.9", "1.0.3"]
)

SPEC = Spec(
    title="Version requirement",
    description="A plug-in loader lists the releases that a requirement allows.",
    entry=allowed_versions,
    inputs=st.tuples(
        st.lists(dotted_numbers, min_size=3, max_size=7),
        st.lists(st.builds("{}{}".format, st.sampled_from("+<!~"), dotted_numbers), max_size=2).map(
            " ".join
        ),
    ),
    examples=[
        ((["1.2", "1.10", "2", "1"], "+1.2 <2"), ["1.10", "1.2"]),
        ((["1.2.0", "1.2.7", "1.10"], "~1.2 !1.2"), ["1.2.7"]),
        ((["1", "2", "1.0"], ""), ["2", "1", "1.0"]),
    ],
    oracle=as_intervals,
    properties=[invents_none],
    keeps_arguments=True,
    names={
        "allowed_versions": ["matching_releases", "usable_releases"],
        "satisfies": ["meets", "clause_holds"],
        "parse_version": ["version_numbers", "version_key"],
        "releases": ["published", "candidates"],
        "bound": ["reference", "wanted"],
        "ranked": ["newest_first", "ordered"],
    },
    variants=[
        Variant(
            replace={
                '"<V" earlier than V': '"<V" V or earlier',
                "have < bound": "have <= bound",
                "range(v),": "range(v + 1),",
            },
            examples=[((["1.2", "2", "2.0.1"], "<2"), ["2", "1.2"]), ((["1", "2"], "!2"), ["1"])],
        ),
        Variant(
            replace={
                '"+V" means V or later': '"+V" means later than V',
                "have >= bound": "have > bound",
                "range(v, 10**6)": "range(v + 1, 10**6)",
            },
            examples=[((["1.2", "2", "1.10"], "+1.2"), ["2", "1.10"]), ((["1", "2"], "<2"), ["1"])],
        ),
    ],
)
