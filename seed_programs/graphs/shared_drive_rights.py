LEVELS = ["none", "read", "write"]


def identities(groups: dict[str, list[str]], user: str) -> set[str]:
    """Return `user` and every group that contains the user, directly or through other groups.

    `groups` lists each group's members. Groups may contain each other.
    """
    names = {user}
    unexplored = [user]
    while unexplored:
        member = unexplored.pop()
        for group, members in groups.items():
            if member in members and group not in names:
                names.add(group)
                unexplored.append(group)
    return names


def level_at(path: str, grants: list[tuple[str, str, str]], user: str, names: set[str]) -> str:
    """Return the level that `user`, known by all of `names`, has in the folder `path`.

    Among the (folder, holder, level) `grants` on this very folder, the last one to the user
    in person decides. Failing that, those to the user's groups do: "none" if any says so,
    otherwise the highest. Failing that too, the folder inherits its parent's level.
    The root, "", has no parent and defaults to "none".
    """
    here = [(holder, level) for folder, holder, level in grants if folder == path]
    personal = [level for holder, level in here if holder == user]
    if personal:
        return personal[-1]
    shared = [level for holder, level in here if holder in names]
    if shared and "none" not in shared:
        return max(shared, key=LEVELS.index)
    if shared or not path:
        return "none"
    parent = path.rpartition("/")[0]
    return level_at(parent, grants, user, names)


def access_report(
    groups: dict[str, list[str]], grants: list[tuple[str, str, str]], user: str, paths: list[str]
) -> list[str]:
    """Return the level of `user` in each of `paths`, which look like "", "a" or "a/b".

    From low to high, the levels are "none", "read" and "write".
    """
    names = identities(groups, user)
    return [level_at(path, grants, user, names) for path in paths]


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def strongest_grant(groups: Any, grants: Any, user: str, paths: list[str]) -> list[str]:
    mine = {user}
    for _ in groups:
        mine |= {group for group in groups if mine.intersection(groups[group])}
    report = []
    for path in paths:
        ranked = [
            (len(folder), who == user, i if who == user else "rwn".index(level[0]), level)
            for i, (folder, who, level) in enumerate(grants)
            if who in mine and (not folder or f"{path}/".startswith(f"{folder}/"))
        ]
        report.append(max(ranked)[3] if ranked else "none")
    return report


def invents_no_rights(result: list[str], groups: Any, grants: Any, user: str, paths: Any) -> bool:
    return set(result) <= {"none", *(grant[2] for grant in grants)}


roster = st.lists(st.sampled_from(["al", "dev", "ops", "bo"]), min_size=1, max_size=3, unique=True)
grant = st.tuples(
    st.sampled_from(["a", "", "a/b"]),
    st.sampled_from(["dev", "ops", "al"]),
    st.sampled_from(["read", "write", "none"]),
)

SPEC = Spec(
    title="Shared drive rights",
    description="Rights on a shared drive pass down the folder tree and through nested groups.",
    entry=access_report,
    inputs=st.tuples(
        st.fixed_dictionaries({"dev": roster, "ops": roster}),
        st.lists(grant, min_size=2, max_size=6),
        st.sampled_from(["al", "al", "bo"]),
        st.lists(
            st.sampled_from(["a", "a/b", "a/b/c", "", "d"]), min_size=2, max_size=3, unique=True
        ),
    ),
    examples=[
        (
            (
                {"dev": ["al"], "ops": ["dev"]},
                [("a", "ops", "write"), ("a", "dev", "read")],
                "al",
                ["a/b", "d"],
            ),
            ["write", "none"],
        ),
        (({"dev": ["al"]}, [("a", "al", "read"), ("a", "dev", "none")], "al", ["a"]), ["read"]),
        (
            ({"dev": ["al"]}, [("", "al", "write"), ("a", "dev", "none")], "al", ["a", "d"]),
            ["none", "write"],
        ),
    ],
    oracle=strongest_grant,
    properties=[invents_no_rights],
    names={
        "access_report": ["effective_rights", "folder_levels"],
        "identities": ["memberships", "principals"],
        "unexplored": ["pending", "to_visit"],
        "personal": ["own", "direct"],
        "shared": ["via_groups", "collective"],
    },
    variants=[
        Variant(
            replace={
                "the last one to": "the first one to",
                "personal[-1]": "personal[0]",
                "i if who == user": "-i if who == user",
            },
            examples=[
                (({}, [("a", "al", "read"), ("a", "al", "write")], "al", ["a"]), ["read"]),
                (({}, [("a", "al", "write")], "al", ["a/b", ""]), ["write", "none"]),
            ],
        ),
        Variant(
            replace={
                "otherwise the highest": "otherwise the lowest",
                "max(shared": "min(shared",
                '"rwn"': '"wrn"',
            },
            examples=[
                (
                    (
                        {"dev": ["al"], "ops": ["al"]},
                        [("a", "ops", "write"), ("a", "dev", "read")],
                        "al",
                        ["a"],
                    ),
                    ["read"],
                ),
                (({}, [("a", "al", "write")], "al", ["a/b", ""]), ["write", "none"]),
            ],
        ),
    ],
)
