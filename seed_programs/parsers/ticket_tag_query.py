from collections import deque


def tokenize(query: str) -> deque[str]:
    """Split `query` into lowercased tags and the signs ( ) | -, dropping spaces."""
    for sign in "()|-":
        query = query.replace(sign, f" {sign} ")
    return deque(query.lower().split())


def read_term(tokens: deque[str], tickets: list[list[str]]) -> set[int]:
    """Consume one term and return the indexes of the tickets that match it.

    A term is a tag, which a ticket must have; a tag ending in "*", which one of its tags
    must start with; "-" and a term, which must not match; or a query in parentheses.
    """
    token = tokens.popleft()
    if token == "-":
        return set(range(len(tickets))) - read_term(tokens, tickets)
    if token == "(":
        inner = read_query(tokens, tickets)
        tokens.popleft()
        return inner
    if token.endswith("*"):
        stem = token[:-1]
        return {i for i, tags in enumerate(tickets) if any(t.startswith(stem) for t in tags)}
    return {i for i, tags in enumerate(tickets) if token in tags}


def read_choice(tokens: deque[str], tickets: list[list[str]]) -> set[int]:
    """Consume terms separated by "|" and return the tickets that match any of them."""
    matched = read_term(tokens, tickets)
    while tokens and tokens[0] == "|":
        tokens.popleft()
        matched |= read_term(tokens, tickets)
    return matched


def read_query(tokens: deque[str], tickets: list[list[str]]) -> set[int]:
    """Consume choices up to a ")" or the end, and return the tickets that match them all."""
    matched = set(range(len(tickets)))
    while tokens and tokens[0] != ")":
        matched &= read_choice(tokens, tickets)
    return matched


def find_tickets(query: str, tickets: list[list[str]]) -> list[int]:
    """Return the indexes of the `tickets` (lists of lowercase tags) that match `query`.

    The query is well formed, and "|" binds tighter than standing side by side, so "a b|c"
    needs a, and b or c. An empty query matches everything. Tickets with fewer tags come
    first, and among those with equally many, the higher index.
    """
    found = read_query(tokenize(query), tickets)
    return sorted(found, key=lambda index: (len(tickets[index]), -index))


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def rewrite(query: str, tickets: list[list[str]]) -> list[int]:
    def holds(labels: list[str]) -> bool:
        def bit(m: re.Match[str]) -> str:
            return str(int(any(re.fullmatch(m[0].replace("*", ".*"), x) for x in labels)))

        form = "(" + re.sub("[a-z*]+", bit, query.lower()).replace(" ", "") + ")"
        rules = [
            ("-0", "1"),
            ("-1", "0"),
            (r"\(1*\)", "1"),
            (r"\([01]*\)", "0"),
            (r"0\|0", "0"),
            (r"[01]\|[01]", "1"),
        ]
        while len(form) > 1:
            old, new = next(rule for rule in rules if re.search(rule[0], form))
            form = re.sub(old, new, form, count=1)
        return form == "1"

    hits = [n for n in reversed(range(len(tickets))) if holds(tickets[n])]
    return sorted(hits, key=lambda n: len(tickets[n]))


def each_once(result: list[int], query: str, tickets: list[list[str]]) -> bool:
    return len(set(result)) == len(result) and set(result) <= set(range(len(tickets)))


atoms = st.sampled_from(["bug", "ui", "db", "Bug", "b*", "u*", "-db", "-ui", "bu*", "build", "b"])
shapes = st.sampled_from(
    [
        "{0}|{1}",
        "{0} {1}",
        "{0}",
        "{0} {1}|{2}",
        "-({0} {1})",
        "({0} {1})|{2}",
        "{0} | {1}|{2}",
        "-({0}|{1}) {2}",
        "{0}|{1} {2}",
        "-{0}",
        "",
    ]
)

SPEC = Spec(
    title="Ticket search",
    description="An issue tracker filters tickets by a small query language over their tags.",
    entry=find_tickets,
    inputs=st.tuples(
        st.builds(str.format, shapes, atoms, atoms, atoms),
        st.lists(
            st.lists(st.sampled_from(["bug", "ui", "db", "build"]), max_size=3, unique=True),
            min_size=2,
            max_size=6,
        ),
    ),
    examples=[
        (("Bug ui|db", [["bug", "db"], ["db"], ["ui", "bug"]]), [2, 0]),
        (("-(b* ui)", [["build", "ui"], [], ["bug"]]), [1, 2]),
        (("", [["ui"], ["db"]]), [1, 0]),
    ],
    oracle=rewrite,
    properties=[each_once],
    names={
        "find_tickets": ["search_tickets", "filter_tickets"],
        "tokens": ["pending", "stream"],
        "read_term": ["parse_term", "take_term"],
        "read_choice": ["parse_choice", "take_choice"],
        "matched": ["selected", "result_set"],
        "stem": ["prefix", "beginning"],
    },
)
