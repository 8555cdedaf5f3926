from typing import Any

Record = dict[str, Any]


def merge_tags(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Return, sorted and without repeats, the tags on either side that neither side removed."""
    removed = set(base) - (set(ours) & set(theirs))
    return sorted((set(ours) | set(theirs)) - removed)


def merge_field(base: Any, ours: Any, theirs: Any, path: str) -> tuple[Any, list[str]]:
    """Return one field's merged value and the paths in conflict. None stands for absent.

    The first rule that applies decides:
    1. If the sides are equal, or only one differs from `base`, take the changed value as it is.
    2. Two dicts are merged as records, and two lists as tags. A `base` of another type
       counts as empty.
    3. Otherwise `path` is in conflict. Our value wins, unless it is absent.
    """
    if theirs in (ours, base):
        return ours, []
    if ours == base:
        return theirs, []
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return merge_records(base if isinstance(base, dict) else {}, ours, theirs, path + ".")
    if isinstance(ours, list) and isinstance(theirs, list):
        return merge_tags(base if isinstance(base, list) else [], ours, theirs), []
    return (theirs if ours is None else ours), [path]


def merge_records(
    base: Record, ours: Record, theirs: Record, prefix: str
) -> tuple[Record, list[str]]:
    """Merge field by field in order of name, leaving out fields that end up absent."""
    merged = {}
    conflicts = []
    for name in sorted(ours.keys() | theirs.keys()):
        value, clashes = merge_field(
            base.get(name), ours.get(name), theirs.get(name), prefix + name
        )
        conflicts.extend(clashes)
        if value is not None:
            merged[name] = value
    return merged, conflicts


def sync_profile(base: Record, ours: Record, theirs: Record) -> tuple[Record, list[str]]:
    """Merge two edited copies of `base`. Return the result and the sorted conflicting paths.

    Values are integers, lists of tags or nested records. Field names are letters, and a path
    joins them with ".". No argument is changed.
    """
    return merge_records(base, ours, theirs, "")


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def with_a_worklist(base: Record, ours: Record, theirs: Record) -> tuple[Record, list[str]]:
    root: Record = {}
    clashes = []
    todo: list[Any] = [([], root, base, ours, theirs)]
    for trail, out, *sides in todo:
        for name in {n for side in sides for n in side}:
            b, o, t = (side.get(name) for side in sides)
            edits = [v for v in (o, t) if v != b]
            if len(edits) < 2 or o == t:
                out[name] = [*edits, b][0]
            elif type(o) is type(t) is dict:
                out[name] = {}
                todo.append(([*trail, name], out[name], b if type(b) is dict else {}, o, t))
            elif type(o) is type(t) is list:
                old = b if type(b) is list else []
                out[name] = [g for g in "wxyz" if (g in o) + (g in t) > (g in old)]
            else:
                out[name] = next(v for v in edits if v is not None)
                clashes.append(".".join([*trail, name]))
            if out[name] is None:
                del out[name]
    return root, sorted(clashes)


def invents_no_field(
    result: tuple[Record, list[str]], base: Record, ours: Record, theirs: Record
) -> bool:
    return set(ours) & set(theirs) <= set(result[0]) <= set(ours) | set(theirs)


number = st.integers(0, 2)
tags = st.lists(st.sampled_from("wxyz"), max_size=3)
nested = st.dictionaries(st.sampled_from("pq"), number)
profile = st.builds(
    lambda a, b, c: {k: v for k, v in zip("abc", (a, b, c), strict=True) if v is not None},
    st.none() | number,
    st.one_of(nested, nested.map(dict), st.sampled_from([None, 1])),
    st.one_of(tags, tags.map(sorted), st.sampled_from([None, 1])),
)

SPEC = Spec(
    title="Three-way profile merge",
    description="Two devices edited the same profile offline, and their changes are combined.",
    entry=sync_profile,
    inputs=st.tuples(profile, profile, profile),
    examples=[
        (({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1}), ({"a": 2}, [])),
        (({}, {"b": {"p": 0}}, {"b": {"p": 1, "q": 2}}), ({"b": {"p": 0, "q": 2}}, ["b.p"])),
        (({"c": ["x"]}, {"c": ["z", "x"]}, {"c": ["y"]}), ({"c": ["y", "z"]}, [])),
        (({"a": 1}, {}, {"a": 2}), ({"a": 2}, ["a"])),
    ],
    oracle=with_a_worklist,
    properties=[invents_no_field],
    keeps_arguments=True,
    names={
        "sync_profile": ["merge_profiles", "reconcile_edits"],
        "base": ["ancestor", "original"],
        "ours": ["local", "mine"],
        "theirs": ["remote", "incoming"],
        "merged": ["combined", "result"],
    },
)
