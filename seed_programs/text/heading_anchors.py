import re
from collections import Counter


def heading_anchors(headings: list[str]) -> list[str]:
    """Return an anchor for each of the ASCII `headings`, in order.

    An anchor is the heading's runs of letters and digits, lowercased and joined by "-", or
    "section" if there are none. Its second use gets "_2" added, its third "_3", and so on.
    """
    uses: Counter[str] = Counter()
    anchors = []
    for heading in headings:
        slug = "-".join(re.findall("[a-z0-9]+", heading.lower())) or "section"
        uses[slug] += 1
        if uses[slug] > 1:
            anchors.append(f"{slug}_{uses[slug]}")
        else:
            anchors.append(slug)
    return anchors


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def probe_for_a_free_one(headings: list[str]) -> list[str]:
    taken: list[str] = []
    for line in headings:
        stem = "-".join("".join(c if c.isalnum() else " " for c in line).lower().split())
        stem = stem or "section"
        options = [stem] + [f"{stem}_{n + 2}" for n in range(len(taken))]
        taken.append(next(option for option in options if option not in taken))
    return taken


def all_differ(result: list[str], headings: list[str]) -> bool:
    return len(set(result)) == len(headings)


SPEC = Spec(
    title="Heading anchors",
    description="A site generator gives each heading of a page its own link target.",
    entry=heading_anchors,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["Setup", "setup!", "Q & A", "q_a", "Step 2", "??", "", "Section"]),
            min_size=1,
            max_size=7,
        )
    ),
    examples=[
        ((["Q & A", "Step 2", "q_a"],), ["q-a", "step-2", "q-a_2"]),
        ((["??", "Section", ""],), ["section", "section_2", "section_3"]),
        (([],), []),
    ],
    oracle=probe_for_a_free_one,
    properties=[all_differ],
    names={
        "heading_anchors": ["make_anchors", "link_targets"],
        "headings": ["titles", "captions"],
        "uses": ["seen", "tally"],
        "slug": ["base", "fragment"],
        "anchors": ["targets", "ids"],
    },
)
