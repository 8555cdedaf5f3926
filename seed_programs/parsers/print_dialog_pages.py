def selected_pages(selection: str, page_count: int) -> list[int]:
    """Return the pages named by comma-separated parts, in order of first mention.

    A part is "3", "2-5" (inclusive), "4-" (to the last page) or "-3" (from page 1).
    A backward range names nothing. Pages past `page_count` are dropped.
    """
    pages: list[int] = []
    for part in selection.split(","):
        left, dash, right = part.partition("-")
        first = int(left) if left else 1
        last = first
        if dash:
            last = int(right) if right else page_count
        for page in range(first, min(last, page_count) + 1):
            if page not in pages:
                pages.append(page)
    return pages


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def try_every_page(selection: str, page_count: int) -> list[int]:
    named = []
    for item in selection.split(","):
        bounds = item.split("-")
        for number in range(1, page_count + 1):
            if int(bounds[0] or 0) <= number <= int(bounds[-1] or 99):
                named.append(number)
    return sorted(set(named), key=named.index)


def each_page_once(result: list[int], selection: str, page_count: int) -> bool:
    return len(set(result)) == len(result) and all(1 <= n <= page_count for n in result)


parts = st.builds(
    str.format,
    st.sampled_from(["{0}", "{0}-{1}", "{0}-", "-{1}"]),
    st.integers(1, 11),
    st.integers(1, 12),
)

SPEC = Spec(
    title="Page selection",
    description="Reads the page box of a print dialog.",
    entry=selected_pages,
    inputs=st.tuples(st.lists(parts, min_size=1, max_size=4).map(",".join), st.integers(1, 12)),
    examples=[(("3,1-4", 9), [3, 1, 2, 4]), (("5-,-2", 6), [5, 6, 1, 2]), (("4-2,7,5-9", 5), [5])],
    oracle=try_every_page,
    properties=[each_page_once],
    names={
        "selected_pages": ["pages_to_print", "parse_page_box"],
        "selection": ["page_box", "request"],
        "page_count": ["total_pages", "n_pages"],
        "first": ["low", "lowest"],
        "last": ["high", "highest"],
        "part": ["piece", "chunk"],
    },
)
