def strip_comment(line: str) -> str:
    """Return `line` without its comment and without trailing spaces.

    A comment starts at a "#" that is outside quotes and either starts the line or follows
    a space. A single or double quote lasts until the same character comes again, or to
    the end of the line. There are no escapes.
    """
    quote = ""
    for index, char in enumerate(line):
        if quote:
            if char == quote:
                quote = ""
        elif char in "'\"":
            quote = char
        elif char == "#" and (index == 0 or line[index - 1] == " "):
            return line[:index].rstrip()
    return line.rstrip()


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def mask_quotes(line: str) -> str:
    masked = re.sub(r"'[^']*'?|\"[^\"]*\"?", lambda m: "_" * len(m[0]), line)
    return line[: f" {masked} #".find(" #")].rstrip(" ")


def is_a_trimmed_prefix(result: str, line: str) -> bool:
    return line.startswith(result) and not result.endswith(" ")


SPEC = Spec(
    title="Inline comments",
    description="Removes the comment from one line of a configuration file.",
    entry=strip_comment,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["a=", " #", "#", " ", "'", '"', "b", "'c #'", " # d"]),
            min_size=2,
            max_size=8,
        ).map("".join)
    ),
    examples=[
        (("a=b#c  # d",), "a=b#c"),
        (("a='c #' #d",), "a='c #'"),
        (("# a",), ""),
        ((" \"b' #c ",), " \"b' #c"),
    ],
    oracle=mask_quotes,
    properties=[is_a_trimmed_prefix],
    names={
        "strip_comment": ["drop_comment", "without_comment"],
        "line": ["raw", "source"],
        "quote": ["opener", "open_quote"],
        "index": ["position", "at"],
        "char": ["symbol", "ch"],
    },
)
