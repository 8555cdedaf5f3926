def headline_case(headline: str) -> str:
    """Return the words of `headline`, joined by single spaces, in house style.

    A word with a capital after its first character is kept. Other words of at most 3
    characters are lowercased, unless first, last or after a word ending in a colon.
    All the rest get a capital first character.
    """
    words = headline.split()
    styled = []
    for index, word in enumerate(words):
        stressed = index in (0, len(words) - 1) or words[index - 1].endswith(":")
        if word[1:] != word[1:].lower():
            styled.append(word)
        elif len(word) <= 3 and not stressed:
            styled.append(word.lower())
        else:
            styled.append(word.capitalize())
    return " ".join(styled)


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def by_substitution(headline: str) -> str:
    line = re.sub(" +", " ", headline).strip()

    def restyle(m: re.Match[str]) -> str:
        if re.search(".[A-Z]", m[0]):
            return m[0]
        inner = re.search("[^:] $", line[: m.start()]) and line[m.end() :]
        return m[0].lower() if inner and not m[0][3:] else m[0].title()

    return re.sub("[^ ]+", restyle, line)


def only_case_changes(result: str, headline: str) -> bool:
    return result.lower().split() == headline.lower().split()


SPEC = Spec(
    title="Headline capitals",
    description="A newsroom applies its own capitalisation rules to headlines.",
    entry=headline_case,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(
                ["the", "Of", "war:", "a", "with", "eBay", "UK", "rises", "And", " tax", "go:"]
            ),
            min_size=1,
            max_size=7,
        ).map(" ".join)
    ),
    examples=[
        (("the war: a tax Of eBay",), "The War: A tax of eBay"),
        (("UK  with the tax",), "UK With the Tax"),
        (("",), ""),
    ],
    oracle=by_substitution,
    properties=[only_case_changes],
    names={
        "headline_case": ["house_style", "style_headline"],
        "headline": ["heading", "caption"],
        "words": ["tokens", "parts"],
        "styled": ["output", "cased"],
        "stressed": ["prominent", "leading"],
    },
    variants=[
        Variant(
            replace={"at most 3": "at most 4", "<= 3": "<= 4", "[3:]": "[4:]"},
            examples=[(("UK with the tax",), "UK with the Tax"), (("a rises a",), "A Rises A")],
        ),
        Variant(
            replace={"at most 3": "fewer than 3", "<= 3": "< 3", "[3:]": "[2:]"},
            examples=[(("UK with the tax",), "UK With The Tax"), (("a Of a",), "A of A")],
        ),
    ],
)
