def expand_word(word: str, env: dict[str, str], depth: int) -> list[str]:
    """Return the words that `word` stands for.

    "$name" stands for the whitespace-separated words of its value in `env`, each expanded
    in turn, or for nothing if it is unset. Other words stand for themselves. At most
    `depth` nested lookups are made: a reference met beyond that stays as written.
    """
    if depth == 0 or not word.startswith("$"):
        return [word]
    name = word[1:]
    if name not in env:
        return []
    expanded: list[str] = []
    for inner in env[name].split():
        expanded.extend(expand_word(inner, env, depth - 1))
    return expanded


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def in_rounds(word: str, env: dict[str, str], depth: int) -> list[str]:
    line = word
    for _ in range(depth):
        line = " ".join(env.get(w[1:], "") if w[0] == "$" else w for w in line.split())
    return line.split()


def only_known_words(result: list[str], word: str, env: dict[str, str], depth: int) -> bool:
    return set(result) <= {word, *" ".join(env.values()).split()}


bodies = st.lists(st.sampled_from(["$a", "$b", "$cc", "-v", "x", "b"]), min_size=1, max_size=3).map(
    " ".join
)

SPEC = Spec(
    title="Variable expansion",
    description="A build tool expands variables that may refer to other variables.",
    entry=expand_word,
    inputs=st.tuples(
        st.sampled_from(["$a", "$b", "$a", "$cc", "xa"]),
        st.fixed_dictionaries({"a": bodies, "b": bodies}, optional={"cc": bodies}),
        st.sampled_from([2, 3, 1, 0]),
    ),
    examples=[
        (("$a", {"a": "x $b $cc", "b": "-v b"}, 2), ["x", "-v", "b"]),
        (("$a", {"a": "x $a"}, 2), ["x", "x", "$a"]),
        (("$a", {"a": "x"}, 0), ["$a"]),
    ],
    oracle=in_rounds,
    properties=[only_known_words],
    names={
        "expand_word": ["expand_token", "resolve_word"],
        "env": ["variables", "bindings"],
        "depth": ["levels", "max_lookups"],
        "expanded": ["output", "pieces"],
        "inner": ["child", "nested_word"],
    },
)
