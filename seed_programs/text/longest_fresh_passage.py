def fresh_passage(words: list[str], ignored: list[str]) -> tuple[int, int]:
    """Return (start, length) of the longest run of `words` that repeats no word.

    Letter case does not matter. The few lowercase words in `ignored` may repeat freely.
    The earliest run wins a tie, and no words give (0, 0). Takes linear time, for up to
    50,000 words.
    """
    last_seen: dict[str, int] = {}
    begin = 0
    best = (0, 0)
    for index, word in enumerate(words):
        folded = word.lower()
        if folded in last_seen and folded not in ignored:
            begin = max(begin, last_seen[folded] + 1)
        last_seen[folded] = index
        length = index - begin + 1
        if length > best[1]:
            best = (begin, length)
    return best


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def restart_at_each_word(words: list[str], ignored: list[str]) -> tuple[int, int]:
    best = (0, 0)
    for begin in range(len(words)):
        used: set[str] = set()
        length = 0
        for word in words[begin:]:
            folded = word.lower()
            if folded in used and folded not in ignored:
                break
            used.add(folded)
            length += 1
        if length > best[1]:
            best = (begin, length)
    return best


def longest_first(words: list[str], ignored: list[str]) -> tuple[int, int]:
    for size in range(len(words), 0, -1):
        for at in range(len(words) - size + 1):
            counted = [w.lower() for w in words[at : at + size] if w.lower() not in ignored]
            if len(set(counted)) == len(counted):
                return at, size
    return 0, 0


def lies_inside(result: tuple[int, int], words: list[str], ignored: list[str]) -> bool:
    return sum(result) <= len(words)


SPEC = Spec(
    title="Passage without repeats",
    description="A style checker finds the longest passage in which no word is used twice.",
    entry=fresh_passage,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["a", "A", "of", "sea", "Sea", "sky", "red"]), min_size=2, max_size=10
        ),
        st.lists(st.sampled_from(["a", "of"]), max_size=2, unique=True),
    ),
    examples=[
        ((["Sea", "a", "sea", "A", "sky"], ["a"]), (1, 4)),
        ((["a", "of", "A"], []), (0, 2)),
        (([], []), (0, 0)),
    ],
    oracle=longest_first,
    properties=[lies_inside],
    textbook=True,
    large=[
        ("[str(i) if i % 10 else 'of' for i in range(50_000)], ['of']", (0, 50_000)),
        ("['w0'] + ['w' + str(i) for i in range(49_999)], ['a']", (1, 49_999)),
    ],
    naive={fresh_passage: restart_at_each_word},
    names={
        "fresh_passage": ["longest_varied_run", "passage_without_repeats"],
        "ignored": ["stop_words", "exempt"],
        "begin": ["left", "run_start"],
        "folded": ["lowered", "term"],
        "best": ["longest", "winner"],
    },
)
