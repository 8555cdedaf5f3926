from itertools import accumulate


def break_word(word: str, room: int) -> tuple[str, str]:
    """Return what of `word` goes on this line, which has `room` columns, and on the next.

    "|" marks a permitted break and is never printed. A word that fits is not broken.
    Otherwise take the latest break whose head fits with a "-" added, and that leaves at
    least 2 letters on each side. With none, the whole word moves down.
    """
    syllables = word.split("|")
    plain = "".join(syllables)
    if len(plain) <= room:
        return plain, ""
    cuts = [cut for cut in accumulate(map(len, syllables)) if 2 <= cut <= len(plain) - 2]
    for cut in reversed(cuts):
        if cut < room:
            return plain[:cut] + "-", plain[cut:]
    return "", plain


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def try_each_mark(word: str, room: int) -> tuple[str, str]:
    options = [("", word.replace("|", ""))]
    for at, char in enumerate(word):
        front, back = word[:at].replace("|", ""), word[at:].replace("|", "")
        if char == "|" and front[1:] and back[1:]:
            options.append((front + "-", back))
    options.append(options[0][::-1])
    return [option for option in options if len(option[0]) <= room][-1]


def loses_nothing(result: tuple[str, str], word: str, room: int) -> bool:
    return len(result[0]) <= room and "".join(result).replace("-", "") == word.replace("|", "")


SPEC = Spec(
    title="Word breaking",
    description="A typesetter hyphenates the word that reaches the end of a line.",
    entry=break_word,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["re", "a", "con", "ti", "y", "ment"]), min_size=2, max_size=5
        ).map("|".join),
        st.integers(0, 11),
    ),
    examples=[
        (("con|ti|ment", 6), ("conti-", "ment")),
        (("con|ti|ment", 5), ("con-", "timent")),
        (("a|ment|y", 5), ("", "amenty")),
        (("re|ti", 4), ("reti", "")),
    ],
    oracle=try_each_mark,
    properties=[loses_nothing],
    names={
        "break_word": ["hyphenate", "split_at_margin"],
        "room": ["space", "columns_left"],
        "syllables": ["pieces", "chunks"],
        "plain": ["letters", "bare"],
        "cuts": ["breaks", "offsets"],
    },
)
