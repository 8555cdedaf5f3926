def shared_length(first: str, second: str) -> int:
    """Return the length of the longest common prefix of the two words."""
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return length


def front_code(words: list[str], block: int) -> list[tuple[int, str]]:
    """Encode `words`, sorted and without repeats, as (shared, suffix) entries.

    An entry borrows the longest prefix that it shares with the word before it, but at most 3
    letters, and stores the rest. A prefix shorter than 2 letters is not borrowed. Entries
    0, `block`, 2 * `block` and so on borrow nothing, so that a reader can start there.
    `block` is positive, and `words` is not changed.
    """
    entries = []
    previous = ""
    for index, word in enumerate(sorted(set(words))):
        shared = min(shared_length(previous, word), 3)
        if index % block == 0 or shared < 2:
            shared = 0
        entries.append((shared, word[shared:]))
        previous = word
    return entries


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def try_each_prefix(words: list[str], block: int) -> list[tuple[int, str]]:
    ordered = sorted(dict.fromkeys(words))
    entries = []
    for first in range(0, len(ordered), block):
        run = ordered[first : first + block]
        for before, word in zip(["", *run], run, strict=False):
            sizes = [n for n in range(len(word) + 1) if before.startswith(word[:n]) and n <= 3]
            best = max(0 if shared < 2 else shared for shared in sizes)
            entries.append((best, word[best:]))
    return entries


def decodes_back(entries: list[tuple[int, str]], words: list[str], block: int) -> bool:
    decoded = [""]
    for shared, suffix in entries:
        decoded.append(decoded[-1][:shared] + suffix)
    return decoded[1:] == sorted(set(words))


term = st.builds(
    str.__add__, st.sampled_from(["c", "ca", "car", "cart", "do"]), st.text("est", max_size=2)
)

SPEC = Spec(
    title="Front-coded index",
    description="A search index saves space by storing how each term differs from the one before.",
    entry=front_code,
    inputs=st.tuples(st.lists(term, min_size=1, max_size=8), st.integers(1, 5)),
    examples=[
        ((["carts", "cart", "cat", "cart"], 4), [(0, "cart"), (3, "ts"), (2, "t")]),
        ((["car", "cart", "cat"], 2), [(0, "car"), (3, "t"), (0, "cat")]),
        ((["ca", "ce"], 3), [(0, "ca"), (0, "ce")]),
    ],
    oracle=try_each_prefix,
    properties=[decodes_back],
    keeps_arguments=True,
    names={
        "front_code": ["compress_terms", "encode_index"],
        "shared_length": ["common_prefix", "overlap"],
        "words": ["terms", "vocabulary"],
        "block": ["restart_every", "stride"],
        "entries": ["encoded", "coded"],
    },
    variants=[
        Variant(
            replace={
                "but at most 3": "but at most 4",
                "word), 3)": "word), 4)",
                "n <= 3": "n <= 4",
            },
            examples=[
                ((["carts", "cart"], 4), [(0, "cart"), (4, "s")]),
                ((["do"], 1), [(0, "do")]),
            ],
        ),
        Variant(
            replace={"shorter than 2": "shorter than 3", "shared < 2": "shared < 3"},
            examples=[
                ((["car", "cat"], 4), [(0, "car"), (0, "cat")]),
                ((["car", "cart"], 2), [(0, "car"), (3, "t")]),
            ],
        ),
    ],
)
