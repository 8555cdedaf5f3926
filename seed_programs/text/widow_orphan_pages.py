from dataclasses import dataclass


@dataclass(frozen=True)
class Block:
    """A heading or a paragraph, and its height in lines."""

    is_heading: bool
    height: int


def read_block(code: str) -> Block:
    """Return the block for a code: "h" for a heading or "p" for a paragraph, then a height."""
    return Block(code[0] == "h", int(code[1:]))


def lines_that_stay(block: Block, remaining: int, free: int) -> int:
    """Return how many of a block's `remaining` lines go on a page with `free` lines left.

    A heading stays whole if 2 more lines would fit under it, and else none of it does.
    A paragraph stays whole if it fits. If not, as many lines stay as fit while leaving at
    least 2 for later, unless those are fewer than 2, in which case none do.
    """
    if block.is_heading:
        return remaining if remaining + 2 <= free else 0
    if remaining <= free:
        return remaining
    staying = min(free, remaining - 2)
    return staying if staying >= 2 else 0


def paginate(codes: list[str], page_height: int) -> list[list[tuple[int, int]]]:
    """Return each page as its (block index, lines of that block) pairs, in order.

    One blank line goes before a block unless it is the first on its page or follows a
    heading. Whatever part of a block does not stay goes to a new page, under the same
    rules. Headings are 1 or 2 lines high, paragraphs at least 1, and pages at least 4, so
    an empty page always takes something. No blocks give no pages.
    """
    pages: list[list[tuple[int, int]]] = []
    free = 0
    after_heading = False
    for index, code in enumerate(codes):
        block = read_block(code)
        remaining = block.height
        if not after_heading:
            free -= 1
        while remaining > 0:
            placed = lines_that_stay(block, remaining, free)
            if placed > 0:
                pages[-1].append((index, placed))
            remaining -= placed
            free -= placed
            if remaining > 0:
                pages.append([])
                free = page_height
        after_heading = block.is_heading
    return pages


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def longest_legal_pages(codes: list[str], page_height: int) -> list[list[tuple[int, int]]]:
    owners = [n for n, c in enumerate(codes) for _ in range(int(c[1:]))]

    def legal(top: list[int], below: list[int]) -> bool:
        used = 0
        for n in sorted(set(top)):
            used += top.count(n) + (n != top[0] and codes[n - 1][0] == "p")
            if codes[n][0] == "h" and (n in below or page_height - used < 2):
                return False
            if n in below and min(top.count(n), below.count(n)) < 2:
                return False
        return used <= page_height

    out = []
    while owners:
        cut = max(
            k for k in range(1, min(len(owners), page_height) + 1) if legal(owners[:k], owners[k:])
        )
        out.append([(n, owners[:cut].count(n)) for n in sorted(set(owners[:cut]))])
        owners = owners[cut:]
    return out


def prints_every_line(result: list[Any], codes: list[str], page_height: int) -> bool:
    return sum(n for page in result for _, n in page) == sum(int(c[1:]) for c in codes)


SPEC = Spec(
    title="Page breaks",
    description="Breaks a document into pages without stranding headings or single lines.",
    entry=paginate,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["p2", "h1", "p1", "p3", "p4", "h2", "p5", "p7", "p11"]),
            min_size=1,
            max_size=6,
        ),
        st.integers(4, 9),
    ),
    examples=[
        ((["h1", "p5"], 5), [[(0, 1), (1, 3)], [(1, 2)]]),
        ((["p2", "h1", "p2"], 5), [[(0, 2)], [(1, 1), (2, 2)]]),
        ((["p1", "p2", "p3"], 4), [[(0, 1), (1, 2)], [(2, 3)]]),
        (([], 4), []),
    ],
    oracle=longest_legal_pages,
    properties=[prints_every_line],
    names={
        "paginate": ["break_pages", "assign_pages"],
        "codes": ["layout", "block_codes"],
        "page_height": ["lines_per_page", "page_size"],
        "remaining": ["unplaced", "pending"],
        "free": ["space", "room"],
        "placed": ["taken", "kept"],
    },
)
