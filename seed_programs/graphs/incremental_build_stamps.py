class Builder:
    """Tracks which targets of a build are out of date."""

    def __init__(self, needs: dict[str, list[str]]) -> None:
        """Start with nothing built. `needs` lists each target's inputs, without cycles.

        A name that is not a key of `needs` is a source file, which exists from the start.
        """
        self.needs = needs
        self.stamps: dict[str, int] = {}
        self.clock = 0

    def touch(self, name: str) -> None:
        """Make `name` newer than everything else. A touched target counts as built."""
        self.clock += 1
        self.stamps[name] = self.clock

    def clean(self, name: str) -> list[str]:
        """Delete `name` if it is a built target and return [name]; otherwise return []."""
        if name not in self.needs or name not in self.stamps:
            return []
        del self.stamps[name]
        return [name]

    def build(self, name: str) -> list[str]:
        """Bring `name` up to date and return the targets that were built, in order.

        A source needs nothing. For a target, its inputs are brought up to date first, in
        their listed order. Then it is built, and so becomes the newest of all, if it is not
        built at present or some input is newer. An untouched source is older than anything.
        """
        if name not in self.needs:
            return []
        rebuilt = []
        newest = 0
        for source in self.needs[name]:
            rebuilt.extend(self.build(source))
            newest = max(newest, self.stamps.get(source, 0))
        if name not in self.stamps or self.stamps[name] < newest:
            self.touch(name)
            rebuilt.append(name)
        return rebuilt


def play_builds(needs: dict[str, list[str]], calls: list[tuple[str, str]]) -> list[list[str]]:
    """Play (action, name) `calls` on a new `Builder`; actions are "touch", "clean", "build".

    Return the results of the cleans and builds, in order.
    """
    builder = Builder(needs)
    results = []
    for action, name in calls:
        if action == "touch":
            builder.touch(name)
        elif action == "clean":
            results.append(builder.clean(name))
        else:
            results.append(builder.build(name))
    return results


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def with_dirty_flags(needs: dict[str, list[str]], calls: list[tuple[str, str]]) -> list[list[str]]:
    present: set[str] = set()
    dirty: set[str] = set()
    out = []

    def refresh(name: str) -> None:
        present.add(name)
        dirty.discard(name)
        dirty.update(user for user in needs if name in needs[user])

    def below(name: str) -> list[str]:
        return [*(n for child in needs.get(name, []) for n in below(child)), name]

    for action, name in calls:
        if action == "touch":
            refresh(name)
            continue
        out.append([name] if action == "clean" and name in present & needs.keys() else [])
        present.difference_update(out[-1])
        for step in below(name) if action == "build" else []:
            if step in needs and (step in dirty or step not in present):
                refresh(step)
                out[-1].append(step)
    return out


def builds_each_target_once(result: list[list[str]], needs: Any, calls: Any) -> bool:
    return all(len(set(names) & set(needs)) == len(names) for names in result)


call = st.tuples(st.just("build"), st.sampled_from("aabcx")) | st.tuples(
    st.sampled_from(["touch", "touch", "clean"]), st.sampled_from("xybca")
)

SPEC = Spec(
    title="Incremental build",
    description="A build tool remakes only the targets that are missing or older than an input.",
    entry=play_builds,
    inputs=st.tuples(
        st.fixed_dictionaries(
            {
                n: st.lists(
                    st.sampled_from("abcxy"[i + 1 :]), min_size=int(i < 2), max_size=3, unique=True
                )
                for i, n in enumerate("abc")
            }
        ),
        st.lists(call, min_size=3, max_size=8),
    ),
    examples=[
        (
            ({"a": ["b", "x"], "b": ["y"]}, [("build", "a"), ("touch", "x"), ("build", "a")]),
            [["b", "a"], ["a"]],
        ),
        (
            ({"a": ["b"], "b": []}, [("build", "a"), ("clean", "b"), ("build", "a")]),
            [["b", "a"], ["b"], ["b", "a"]],
        ),
        (({"a": ["x"]}, [("touch", "a"), ("build", "a"), ("clean", "x")]), [[], []]),
    ],
    oracle=with_dirty_flags,
    properties=[builds_each_target_once],
    names={
        "play_builds": ["run_builds", "replay_session"],
        "rebuilt": ["remade", "made"],
        "newest": ["latest_input", "freshest"],
        "source": ["dependency", "prerequisite"],
        "results": ["answers", "outputs"],
    },
)
