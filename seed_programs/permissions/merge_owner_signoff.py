def owners_of(path: str, ownership: dict[str, list[str]]) -> list[str]:
    """Return the owners listed under the longest key of `ownership` that begins `path`.

    Keys are plain text prefixes, and "" begins every path. With no such key, return [].
    """
    prefixes = [prefix for prefix in ownership if path.startswith(prefix)]
    if not prefixes:
        return []
    return ownership[max(prefixes, key=len)]


def standing_reviews(
    reviews: list[tuple[str, int, bool]], author: str
) -> tuple[dict[str, int], set[str]]:
    """Return the revision that each approver approved, and the people who object.

    A review is (reviewer, revision, approves). Only each reviewer's last review in the list
    stands, and those by the `author` are ignored.
    """
    approved: dict[str, int] = {}
    objectors = set()
    for reviewer, revision, approves in reviews:
        if reviewer == author:
            continue
        if approves:
            approved[reviewer] = revision
            objectors.discard(reviewer)
        else:
            approved.pop(reviewer, None)
            objectors.add(reviewer)
    return approved, objectors


def merge_blockers(
    changed: dict[str, int],
    ownership: dict[str, list[str]],
    reviews: list[tuple[str, int, bool]],
    author: str,
) -> dict[str, str]:
    """Map each file that holds up a merge to the reason.

    `changed` maps each file to the revision that last touched it. A file's judges are its
    owners other than the `author`; if that leaves none, every reviewer is a judge. Only the
    standing reviews of its judges matter. The reason is "objection" if one of them objects,
    whatever the revision. Otherwise it is "unreviewed" if none approves, and "stale" if all
    their approvals are of revisions before the one that last touched the file.
    """
    approved, objectors = standing_reviews(reviews, author)
    blockers = {}
    for path, touched in changed.items():
        judges = set(owners_of(path, ownership)) - {author}
        if not judges:
            judges = objectors.union(approved)
        revisions = [approved[judge] for judge in judges if judge in approved]
        if judges & objectors:
            blockers[path] = "objection"
        elif not revisions:
            blockers[path] = "unreviewed"
        elif max(revisions) < touched:
            blockers[path] = "stale"
    return blockers


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def strongest_signal(changed: Any, ownership: Any, reviews: Any, author: str) -> dict[str, str]:
    final = {r[0]: r for r in reviews if r[0] != author}
    out = {}
    for file, rev in changed.items():
        panel: list[str] = []
        for n in range(len(file) + 1):
            panel = ownership.get(file[:n], panel)
        panel = [p for p in panel if p != author] or list(final)
        signals = [
            3 if not ok else 2 if at >= rev else 1 for p, at, ok in final.values() if p in panel
        ]
        out[file] = ["unreviewed", "stale", "", "objection"][max([0, *signals])]
    return {file: why for file, why in out.items() if why}


def only_changed_files(result: dict[str, str], changed: Any, *_: Any) -> bool:
    return set(result) <= set(changed)


devs = st.sampled_from("abcd")

SPEC = Spec(
    title="Code owner sign-off",
    description="A code host lists the files of a change that still lack their owners' approval.",
    entry=merge_blockers,
    inputs=st.tuples(
        st.dictionaries(
            st.sampled_from(["ui/x", "db/x", "db/m/y", "z"]), st.integers(1, 3), min_size=2
        ),
        st.dictionaries(
            st.sampled_from(["db/", "db/m/", "ui/", ""]),
            st.lists(devs, min_size=1, max_size=3, unique=True),
            min_size=1,
        ),
        st.lists(
            st.tuples(devs, st.integers(1, 3), st.sampled_from([True, True, False])),
            min_size=2,
            max_size=6,
        ),
        devs,
    ),
    examples=[
        (({"db/x": 2, "z": 1}, {"db/": ["b"]}, [("b", 1, True)], "a"), {"db/x": "stale"}),
        (({"db/x": 1}, {"": ["c"], "db/": ["b"]}, [("c", 1, True)], "a"), {"db/x": "unreviewed"}),
        (({"z": 2}, {"": ["a"]}, [("b", 2, True), ("c", 1, False)], "a"), {"z": "objection"}),
        (({"z": 1}, {}, [("b", 1, False), ("b", 1, True)], "a"), {}),
    ],
    oracle=strongest_signal,
    properties=[only_changed_files],
    names={
        "merge_blockers": ["missing_signoffs", "blocked_files"],
        "owners_of": ["find_owners", "responsible_for"],
        "objectors": ["dissenters", "opposed"],
        "judges": ["deciders", "eligible"],
        "touched": ["last_edit", "modified_in"],
        "ownership": ["owner_table", "code_owners"],
    },
)
