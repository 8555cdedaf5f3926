import operator

Version = tuple[int, int, int]
COMPARISONS = {">=": operator.ge, "<=": operator.le, "!=": operator.ne, "==": operator.eq}


def parse_version(text: str) -> Version:
    """Read one to three numbers joined by dots. Missing numbers at the end are 0."""
    numbers = [int(part) for part in text.split(".")]
    numbers += [0] * (3 - len(numbers))
    return numbers[0], numbers[1], numbers[2]


def satisfies(version: Version, clause: str) -> bool:
    """Tell whether `version` meets a clause: a two-character operator, then a version.

    ">=", "<=", "!=" and "==" compare numerically. "~>" means at least the given version with
    the same first number; if the clause spells out all three numbers, or its first number
    is 0, the second number must be the same too.
    """
    symbol, written = clause[:2], clause[2:]
    bound = parse_version(written)
    if symbol != "~>":
        return bool(COMPARISONS[symbol](version, bound))
    fixed = 2 if written.count(".") == 2 or bound[0] == 0 else 1
    return version >= bound and version[:fixed] == bound[:fixed]


def matches(version: Version, constraint: str) -> bool:
    """Tell whether any alternative of `constraint` has all of its clauses met.

    "|" separates alternatives and spaces separate clauses. An empty alternative is met.
    """
    return any(
        all(satisfies(version, clause) for clause in alternative.split())
        for alternative in constraint.split("|")
    )


def pick_release(releases: list[str], constraint: str, locked: str | None = None) -> str | None:
    """Return the release to install, as it is spelled in `releases`, or None if none matches.

    A release is a version, with "-rc" after it for a preview, which is matched by its version
    alone. `locked` wins if it is, letter for letter, one of the matching releases. Otherwise
    take the highest, the first listed on a tie, and a preview only if nothing else matches.
    """
    best = None
    best_rank = None
    for release in releases:
        version = parse_version(release.removesuffix("-rc"))
        if not matches(version, constraint):
            continue
        if release == locked:
            return release
        rank = (not release.endswith("-rc"), version)
        if best_rank is None or rank > best_rank:
            best, best_rank = release, rank
    return best


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def as_integer(text: str) -> int:
    return int("".join(p.zfill(2) for p in text.split("-")[0].split(".")).ljust(6, "0"))


def by_integer_ranges(releases: list[str], constraint: str, locked: str | None) -> str | None:
    def meets(release: str, clause: str) -> bool:
        v, b = as_integer(release), as_integer(clause[2:])
        step = 100 if b < 10_000 or len(clause.split(".")) == 3 else 10_000
        near = v in range(b, b - b % step + step)
        return {">": v >= b, "<": v <= b, "!": v != b, "=": v == b, "~": near}[clause[0]]

    fit: set[str] = set()
    for alternative in constraint.split("|"):
        fit |= set(releases) - {r for r in releases for c in alternative.split() if not meets(r, c)}
    if locked in fit:
        return locked
    return min(fit, key=lambda r: ("-" in r, -as_integer(r), releases.index(r)), default=None)


def is_on_offer(
    choice: str | None, releases: list[str], constraint: str, locked: str | None
) -> bool:
    return choice is None or choice in releases


spelled = st.sampled_from(
    [
        "0.1",
        "0.1.2",
        "0.2",
        "1",
        "1.0",
        "1.0.0",
        "1.0.3",
        "1.2",
        "1.2.0",
        "1.2.1",
        "1.10",
        "2",
        "2.1",
    ]
)
offered = st.builds(str.__add__, spelled, st.sampled_from(["", "", "", "-rc"]))
rule = st.builds(str.__add__, st.sampled_from(["~>", "~>", "~>", ">=", "<=", "!=", "=="]), spelled)

SPEC = Spec(
    title="Release picker",
    description="An installer chooses the release of a package that fits a version constraint.",
    entry=pick_release,
    inputs=st.builds(
        lambda releases, alternatives, lock: (
            releases,
            "|".join(alternatives),
            dict(enumerate(releases)).get(lock),
        ),
        st.lists(offered, min_size=3, max_size=8),
        st.lists(st.lists(rule, min_size=1, max_size=2).map(" ".join), min_size=1, max_size=2),
        st.integers(-5, 5),
    ),
    examples=[
        ((["1.2", "1.10", "2"], "~>1.2", None), "1.10"),
        ((["1.2.1", "1.10", "0.2"], "~>1.2.0|~>0.1", None), "1.2.1"),
        ((["2-rc", "1", "1.0"], ">=1 !=1.2", None), "1"),
        ((["1", "2"], "<=2", "1"), "1"),
        ((["1"], "==2", "1"), None),
    ],
    oracle=by_integer_ranges,
    properties=[is_on_offer],
    names={
        "pick_release": ["choose_release", "resolve_version"],
        "satisfies": ["meets_clause", "clause_holds"],
        "releases": ["available", "published"],
        "constraint": ["requirement", "wanted"],
        "bound": ["target", "reference"],
    },
)
