import sqlite3

NEEDED = 2
CHILD_TABLES = ("approvals",)


class Newsroom:
    """Articles need two approvals before they go out. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE articles (slug TEXT, author TEXT, public INTEGER)")
        self.db.execute("CREATE TABLE approvals (slug TEXT, editor TEXT)")

    def _writer(self, story: str, live: bool) -> str | None:
        """Return the author if the article is published (`live`) or else a draft, as asked."""
        query = self.db.execute(
            f"SELECT author FROM articles WHERE public = {int(live)} AND slug = ?", (story,)
        )
        return next((row[0] for row in query), None)

    def approvers(self, story: str) -> list[str]:
        """Return, sorted, those who have approved the article as it now stands."""
        query = self.db.execute("SELECT editor FROM approvals WHERE slug = ?", (story,))
        return sorted(row[0] for row in query)

    def draft(self, story: str, staffer: str) -> None:
        """Start an article under a slug that no draft or published article has."""
        if self._writer(story, False) is not None or self._writer(story, True) is not None:
            raise ValueError("the slug is taken")
        self.db.execute("INSERT INTO articles VALUES (?, ?, 0)", (story, staffer))

    def approve(self, story: str, staffer: str) -> int:
        """Approve somebody else's draft, at most once; return its number of approvals."""
        if self._writer(story, False) in (None, staffer):
            raise ValueError("there is no such draft by another author")
        if staffer in self.approvers(story):
            raise ValueError("the draft has this approval")
        self.db.execute("INSERT INTO approvals VALUES (?, ?)", (story, staffer))
        return len(self.approvers(story))

    def revise(self, story: str, staffer: str) -> None:
        """Let the author change a draft, which loses its approvals."""
        if self._writer(story, False) != staffer:
            raise ValueError("only the author revises a draft")
        for table in CHILD_TABLES:
            self.db.execute(f"DELETE FROM {table} WHERE slug = ?", (story,))

    def publish(self, story: str) -> None:
        """Publish a draft that has at least two approvals."""
        if self._writer(story, False) is None or len(self.approvers(story)) < NEEDED:
            raise ValueError("the article is not ready")
        self.db.execute("UPDATE articles SET public = 1 WHERE slug = ?", (story,))

    def byline_count(self, staffer: str) -> int:
        """Count the articles by `staffer`, drafts included."""
        query = self.db.execute("SELECT COUNT(*) FROM articles WHERE author = ?", (staffer,))
        return int(query.fetchone()[0])


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Spike:
    def __init__(self) -> None:
        self.authors: dict[str, str] = {}
        self.drafts: set[str] = set()
        self.votes: dict[str, set[str]] = {}

    def approvers(self, slug: str) -> list[str]:
        return sorted(self.votes.get(slug, ()))

    def byline_count(self, who: str) -> int:
        return list(self.authors.values()).count(who)

    def draft(self, slug: str, who: str) -> None:
        require(slug not in self.authors)
        self.authors[slug], self.votes[slug] = who, set()
        self.drafts.add(slug)

    def approve(self, slug: str, who: str) -> int:
        require(slug in self.drafts and who not in {self.authors[slug], *self.votes[slug]})
        self.votes[slug].add(who)
        return len(self.votes[slug])

    def revise(self, slug: str, who: str) -> None:
        require(slug in self.drafts and self.authors[slug] == who)
        self.votes[slug].clear()

    def publish(self, slug: str) -> None:
        require(slug in self.drafts and len(self.votes[slug]) > 1)
        self.drafts.remove(slug)


slugs, staff = texts("fair"), texts("ola", "raj")

SPEC = Spec(
    title="Draft reviews",
    description="A newsroom publishes an article once two colleagues have approved its draft.",
    entry=Newsroom,
    inputs=call_lists(
        draft=(slugs, staff),
        approve=(slugs, staff),
        revise=(slugs, staff),
        publish=(slugs,),
        approvers=(slugs,),
        byline_count=(staff,),
    ),
    examples=[
        example(
            ("draft", "s", "a", None),
            ("approve", "s", "b", 1),
            ("approve", "s", "c", 2),
            ("publish", "s", None),
            ("publish", "s", REFUSED),
            ("draft", "s", "b", REFUSED),
        ),
        example(
            ("draft", "s", "a", None),
            ("approve", "s", "b", 1),
            ("revise", "s", "a", None),
            ("approvers", "s", []),
        ),
    ],
    oracle=player(Spike),
    names={
        "Newsroom": ["CopyDesk", "Magazine"],
        "story": ["piece", "article"],
        "staffer": ["person", "user"],
        "query": ["cursor", "found"],
        "NEEDED": ["QUORUM", "MIN_APPROVALS"],
    },
)
