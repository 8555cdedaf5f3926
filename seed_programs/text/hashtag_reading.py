from functools import cache


def hashtag_cost(tag: str, vocabulary: dict[str, int]) -> tuple[int, int]:
    """Return (cost, pieces) for the best way to cut `tag` into pieces.

    Leading "#" signs are dropped and the rest is lowercased. A piece is a word of
    `vocabulary`, at the cost given there, or any single character taken as a stray. A stray
    digit costs 1 and any other stray 5. The lowest total cost wins, then the fewest pieces.
    Words are lowercase and not empty. A tag may be 100 characters long.
    """
    letters = tag.lstrip("#").lower()

    @cache
    def cheapest(position: int) -> tuple[int, int]:
        """Return the best (cost, pieces) for the characters from `position` on."""
        if position == len(letters):
            return 0, 0
        moves = [(1, 1 if letters[position].isdigit() else 5)]
        for word, price in vocabulary.items():
            if letters.startswith(word, position):
                moves.append((len(word), price))
        outcomes = []
        for length, price in moves:
            cost, pieces = cheapest(position + length)
            outcomes.append((cost + price, pieces + 1))
        return min(outcomes)

    return cheapest(0)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def try_every_cut(tag: str, vocabulary: dict[str, int]) -> tuple[int, int]:
    letters = tag.lstrip("#").lower()

    @cache
    def stray_cost(char: str) -> int:
        """Return the cost of `char` as a stray."""
        return 1 if char.isdigit() else 5

    def cheapest(position: int) -> tuple[int, int]:
        """Return the best (cost, pieces) for the characters from `position` on."""
        if position == len(letters):
            return 0, 0
        moves = [(1, stray_cost(letters[position]))]
        for word, price in vocabulary.items():
            if letters.startswith(word, position):
                moves.append((len(word), price))
        outcomes = []
        for length, price in moves:
            cost, pieces = cheapest(position + length)
            outcomes.append((cost + price, pieces + 1))
        return min(outcomes)

    return cheapest(0)


def reachable_totals(tag: str, vocabulary: dict[str, int]) -> tuple[int, int]:
    plain = tag.replace("#", "").lower()
    reach = [{(0, 0)}]
    for stop in range(1, len(plain) + 1):
        here = {(c + (5 if plain[stop - 1].isalpha() else 1), n + 1) for c, n in reach[-1]}
        for at in range(stop):
            if plain[at:stop] in vocabulary:
                here |= {(c + vocabulary[plain[at:stop]], n + 1) for c, n in reach[at]}
        reach.append(here)
    return min(reach[-1])


def no_worse_than_strays(result: tuple[int, int], tag: str, vocabulary: dict[str, int]) -> bool:
    return result[0] <= 5 * len(tag) and result[1] <= len(tag)


SPEC = Spec(
    title="Hashtag reading",
    description="Scores how well a hashtag splits into known words.",
    entry=hashtag_cost,
    inputs=st.tuples(
        st.builds(
            lambda a, b: a + "".join(b),
            st.sampled_from(["#", "", "##"]),
            st.lists(
                st.sampled_from(["no", "Now", "here", "where", "4", "a"]), min_size=1, max_size=4
            ),
        ),
        st.dictionaries(
            st.sampled_from(["no", "now", "here", "where", "nowhere", "a", "her"]),
            st.integers(1, 7),
            min_size=2,
            max_size=5,
        ),
    ),
    examples=[
        (("#NowHere4", {"now": 2, "here": 2, "no": 1}), (5, 3)),
        (("nowhere", {"no": 1, "where": 3, "nowhere": 4}), (4, 1)),
        (("#a", {"a": 7}), (5, 1)),
        (("#", {}), (0, 0)),
    ],
    oracle=reachable_totals,
    properties=[no_worse_than_strays],
    large=[
        ("'No' * 45 + '4', {'no': 3, 'nono': 5}", (114, 24)),
        ("'#' + 'ha' * 50, {'ha': 2, 'haha': 3, 'ah': 1}", (59, 51)),
    ],
    naive={hashtag_cost: try_every_cut},
    names={
        "hashtag_cost": ["split_score", "segmentation_cost"],
        "vocabulary": ["lexicon", "word_costs"],
        "letters": ["characters", "body"],
        "moves": ["choices", "steps"],
        "outcomes": ["candidates", "totals"],
    },
)
