def folder_level(path: str, grants: dict[str, int], sealed: list[str]) -> int:
    """Return a user's access level on the folder `path`, such as "a/b" ("" is the root).

    It is the higher of the folder's own level in `grants` (0 if missing) and the level on
    its parent. The root has no parent, and a folder in `sealed` inherits at most level 1.
    """
    own = grants.get(path, 0)
    if not path:
        return own
    parent = path.rpartition("/")[0]
    inherited = folder_level(parent, grants, sealed)
    if path in sealed:
        inherited = min(inherited, 1)
    return max(own, inherited)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def best_ancestor(path: str, grants: dict[str, int], sealed: list[str]) -> int:
    chain = [""] + [path[:i] for i in range(1, len(path) + 1, 2)]
    return max(
        min(grants.get(folder, 0), 1 if set(chain[i + 1 :]) & set(sealed) else 99)
        for i, folder in enumerate(chain)
    )


def own_grant_counts(result: int, path: str, grants: dict[str, int], sealed: Any) -> bool:
    return result >= grants.get(path, 0)


folders = st.sampled_from(["a/b/c", "a/b", "a/c", "a", "", "b"])

SPEC = Spec(
    title="Inherited folder access",
    description="A document store passes access levels down its folders, except through seals.",
    entry=folder_level,
    inputs=st.tuples(
        folders,
        st.dictionaries(folders, st.integers(0, 5), min_size=2),
        st.lists(folders, max_size=2, unique=True),
    ),
    examples=[
        (("a/b", {"": 3, "a/b": 2}, []), 3),
        (("a/b", {"": 3}, ["a"]), 1),
        (("a", {"": 4, "a": 2}, ["a"]), 2),
        (("b", {"a": 4}, []), 0),
    ],
    oracle=best_ancestor,
    properties=[own_grant_counts],
    names={
        "folder_level": ["effective_level", "access_level"],
        "grants": ["acl", "assigned"],
        "sealed": ["restricted", "protected"],
        "own": ["direct", "explicit"],
        "inherited": ["from_above", "passed_down"],
    },
)
