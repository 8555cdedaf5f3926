from collections.abc import Iterator

LONG_NAMES = {"verbose": "v", "version": "V", "quiet": "q", "level": "n", "output": "o"}


def expand_long(prefix: str) -> str:
    """Return the letter of the one long option that starts with `prefix`.

    The options are verbose (v), version (V), quiet (q), level (n) and output (o).
    Raise ValueError if none or several do.
    """
    letters = [letter for name, letter in LONG_NAMES.items() if name.startswith(prefix)]
    if len(letters) != 1:
        raise ValueError(f"unknown or ambiguous option: {prefix}")
    return letters[0]


def split_cluster(cluster: str) -> Iterator[tuple[str, str]]:
    """Yield (letter, attached value) for short options written together, like "vvn3".

    The letters n and o take the rest of the cluster as their value; v, V and q take "".
    Raise ValueError for any other letter.
    """
    for index, letter in enumerate(cluster):
        if letter in "no":
            yield letter, cluster[index + 1 :]
            break
        if letter not in "vVq":
            raise ValueError(f"unknown option: {letter}")
        yield letter, ""


def scan(argv: list[str]) -> Iterator[tuple[str, str]]:
    """Yield (letter, value) for each option and ("", word) for each file, in order.

    "--name" and "--name=value" are long options, and other words that start with "-" are
    clusters, but "-" alone is a file. After a bare "--" every word is a file. If n or o
    has no attached value, it takes the next word, whatever that is, or "" at the end.
    """
    words = iter(argv)
    for word in words:
        if word == "--":
            yield from (("", rest) for rest in words)
        elif word == "-" or not word.startswith("-"):
            yield "", word
        else:
            if word.startswith("--"):
                prefix, _, attached = word[2:].partition("=")
                found = [(expand_long(prefix), attached)]
            else:
                found = list(split_cluster(word[1:]))
            for letter, value in found:
                yield letter, next(words, "") if letter in "no" and not value else value


def parse_flags(argv: list[str]) -> tuple[int, int, str, list[str]]:
    """Return (verbosity, level, output, files), by default (1, 6, "-", []).

    Each v adds 1 to the verbosity and q sets it to 0; V changes nothing. n sets the level,
    capped at 9, or back to 6 if its value is not digits. o sets the output. The last wins.
    """
    verbosity, level, output = 1, 6, "-"
    files = []
    for letter, value in scan(argv):
        if letter == "v":
            verbosity += 1
        elif letter == "q":
            verbosity = 0
        elif letter == "n":
            level = min(int(value), 9) if value.isdigit() else 6
        elif letter == "o":
            output = value
        elif letter == "":
            files.append(value)
    return verbosity, level, output, files


# ---- spec ----
import getopt

from hypothesis import strategies as st

from buglab.spec import Spec


def with_getopt(argv: list[str]) -> tuple[int, int, str, list[str]]:
    try:
        pairs, others = getopt.gnu_getopt(
            [*argv, ""], "vVqn:o:", ["verbose", "version", "quiet", "level=", "output="]
        )
    except getopt.GetoptError as error:
        raise ValueError from error
    noise = "v" + "".join(
        k.lstrip("-")[0] for k, _ in pairs if k in ("-v", "--verbose", "-q", "--quiet")
    )
    effort = ["", *(v for k, v in pairs if k in ("-n", "--level"))][-1]
    target = ["-", *(v for k, v in pairs if k in ("-o", "--output"))][-1]
    return (
        len(noise.split("q")[-1]),
        min(9, int(effort if effort.isdigit() else 6)),
        target,
        [x for x in others if x],
    )


def files_were_given(result: tuple[int, int, str, list[str]], argv: list[str]) -> bool:
    return set(result[3]) <= set(argv) and 0 <= result[1] <= 9


usual = [
    "-v",
    "a.txt",
    "-vv",
    "-q",
    "-qv",
    "-n3",
    "-vn",
    "-n12",
    "7",
    "-o",
    "-Vvon",
    "b",
    "-",
    "--",
    "--verb",
    "--lev=2",
    "--level",
    "--out=z",
    "--q",
    "--version",
]

SPEC = Spec(
    title="Archiver flags",
    description="Reads the command line of a compression tool.",
    entry=parse_flags,
    inputs=st.tuples(
        st.lists(st.sampled_from([*usual, *usual, "--ver", "-vx", "--zip"]), min_size=1, max_size=6)
    ),
    examples=[
        ((["-vn", "12", "a.txt", "--out=z"],), (2, 9, "z", ["a.txt"])),
        ((["-qv", "-", "--", "-v"],), (1, 6, "-", ["-", "-v"])),
        ((["-n3", "--level", "b", "-o"],), (1, 6, "", [])),
        ((["--ver"],), ValueError),
        ((["-vx"],), ValueError),
    ],
    oracle=with_getopt,
    properties=[files_were_given],
    names={
        "parse_flags": ["read_command_line", "parse_arguments"],
        "argv": ["command_line", "arguments"],
        "expand_long": ["resolve_long", "long_to_short"],
        "split_cluster": ["unbundle", "short_options"],
        "words": ["remaining", "stream"],
        "attached": ["inline_value", "glued"],
    },
)
