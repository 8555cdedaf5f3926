import sqlite3

LOAN_LIMIT = 2
ON_SHELF = "borrower IS NULL AND NOT broken"


class ToolLibrary:
    """A neighbourhood's shared tools. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE tools (tag TEXT, borrower TEXT, broken INTEGER)")

    def donate(self, tool: str) -> None:
        """Add a working tool, whose tag must be new to the library."""
        if self._matches(tool, "1"):
            raise ValueError("the tag is in use")
        self.db.execute("INSERT INTO tools VALUES (?, NULL, 0)", (tool,))

    def lend(self, tool: str, member: str) -> None:
        """Lend a working tool that is not out, to a member who has fewer than two."""
        if not self._matches(tool, ON_SHELF):
            raise ValueError("the tool is not available")
        if len(self.loans(member)) >= LOAN_LIMIT:
            raise ValueError("the member has too many tools")
        self.db.execute("UPDATE tools SET borrower = ? WHERE tag = ?", (member, tool))

    def bring_back(self, tool: str, member: str, damaged: bool) -> None:
        """End a loan that `member` has, and note whether the tool came back broken."""
        if tool not in self.loans(member):
            raise ValueError("the member does not have the tool")
        changes = f"borrower = NULL, broken = {int(damaged)}"
        self.db.execute(f"UPDATE tools SET {changes} WHERE tag = ?", (tool,))

    def repair(self, tool: str) -> None:
        """Mend a tool; one that is not broken is refused."""
        if not self._matches(tool, "broken"):
            raise ValueError("there is nothing to mend")
        self.db.execute("UPDATE tools SET broken = 0 WHERE tag = ?", (tool,))

    def scrap(self, tool: str) -> int:
        """Remove a broken tool, never a working one; return how many are ready to lend."""
        if not self._matches(tool, "broken"):
            raise ValueError("only a broken tool is scrapped")
        self.db.execute("DELETE FROM tools WHERE tag = ?", (tool,))
        return len(self.db.execute("SELECT tag FROM tools WHERE " + ON_SHELF).fetchall())

    def loans(self, member: str) -> list[str]:
        """Return the sorted tags of the tools that `member` has."""
        rows = self.db.execute("SELECT tag FROM tools WHERE borrower = ? ORDER BY tag", (member,))
        return [tag for (tag,) in rows]

    def _matches(self, tool: str, clause: str) -> bool:
        """Tell whether the tool exists and meets one of the library's own conditions."""
        rows = self.db.execute(f"SELECT 1 FROM tools WHERE {clause} AND tag = ?", (tool,))
        return rows.fetchone() is not None


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Pegboard:
    def __init__(self) -> None:
        self.where: dict[str, tuple[str, ...]] = {}

    def loans(self, who: str) -> list[str]:
        return sorted(tag for tag, place in self.where.items() if place == ("out", who))

    def donate(self, tag: str) -> None:
        require(tag not in self.where)
        self.where[tag] = ("shelf",)

    def lend(self, tag: str, who: str) -> None:
        require(self.where.get(tag) == ("shelf",) and len(self.loans(who)) < 2)
        self.where[tag] = ("out", who)

    def bring_back(self, tag: str, who: str, damaged: bool) -> None:
        require(self.where.get(tag) == ("out", who))
        self.where[tag] = ("bench" if damaged else "shelf",)

    def repair(self, tag: str) -> None:
        require(self.where.get(tag) == ("bench",))
        self.where[tag] = ("shelf",)

    def scrap(self, tag: str) -> int:
        require(self.where.get(tag) == ("bench",))
        del self.where[tag]
        return list(self.where.values()).count(("shelf",))


tags, members = texts("saw"), texts("pia")

SPEC = Spec(
    title="Tool library",
    description="Neighbours borrow donated tools, and broken ones are mended or scrapped.",
    entry=ToolLibrary,
    inputs=call_lists(
        donate=(tags,),
        lend=(tags, members),
        bring_back=(tags, members, (False, True)),
        repair=(tags,),
        scrap=(tags,),
        loans=(members,),
    ),
    examples=[
        example(
            ("donate", "saw", None),
            ("lend", "saw", "pia", None),
            ("bring_back", "saw", "pia", True, None),
            ("lend", "saw", "pia", REFUSED),
            ("scrap", "saw", 0),
        ),
        example(
            ("donate", "a", None),
            ("donate", "b", None),
            ("donate", "c", None),
            ("lend", "a", "x", None),
            ("lend", "b", "x", None),
            ("lend", "c", "x", REFUSED),
            ("bring_back", "a", "x", True, None),
            ("repair", "a", None),
        ),
    ],
    oracle=player(Pegboard),
    names={
        "ToolLibrary": ["ToolShed", "LendingDesk"],
        "tool": ["item", "asset"],
        "member": ["person", "patron"],
        "clause": ["condition", "test"],
        "rows": ["found", "hits"],
    },
)
