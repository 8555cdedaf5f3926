import sqlite3

MAX_THAWS = 2
COLUMNS = "label TEXT, rack TEXT, frozen INTEGER, thaws INTEGER"


class Freezer:
    """A laboratory's frozen samples. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.sql = sqlite3.connect(":memory:")
        self.sql.execute("CREATE TABLE vials (" + COLUMNS + ")")

    def add(self, sample: str, shelf: str) -> None:
        """Freeze a sample under a label that no other has. A rack has room for two."""
        if self._read("frozen", sample) is not None or len(self.contents(shelf)) >= 2:
            raise ValueError("the label or the rack is taken")
        self.sql.execute("INSERT INTO vials VALUES (?, ?, 1, 0)", (sample, shelf))

    def thaw(self, sample: str) -> int | None:
        """Thaw a frozen sample, which keeps its place; return how often that has happened."""
        if self._read("frozen", sample) != 1:
            raise ValueError("the sample is not frozen")
        self.sql.execute(
            "UPDATE vials SET frozen = 0, thaws = thaws + 1 WHERE label = ?", (sample,)
        )
        return self._read("thaws", sample)

    def refreeze(self, sample: str) -> None:
        """Freeze a thawed sample again, unless it has been thawed twice."""
        if self._read("frozen", sample) != 0:
            raise ValueError("the sample is not thawed")
        if self._read("thaws", sample) == MAX_THAWS:
            raise ValueError("the sample is spoilt")
        self.sql.execute("UPDATE vials SET frozen = 1 WHERE label = ?", (sample,))

    def move(self, sample: str, shelf: str) -> None:
        """Move a frozen sample to a rack that now holds fewer than two."""
        if self._read("frozen", sample) != 1 or len(self.contents(shelf)) >= 2:
            raise ValueError("the sample cannot go there")
        self.sql.execute("UPDATE vials SET rack = ? WHERE label = ?", (shelf, sample))

    def discard(self, sample: str) -> None:
        """Forget a sample. Only a thawed one may be thrown away."""
        if self._read("frozen", sample) != 0:
            raise ValueError("the sample must be thawed first")
        self.sql.execute("DELETE FROM vials WHERE label = ?", (sample,))

    def contents(self, shelf: str) -> list[str]:
        """Return the sorted labels that have a place on the rack."""
        found = self.sql.execute("SELECT label FROM vials WHERE rack = ?", (shelf,))
        return sorted(vial[0] for vial in found)

    def _read(self, column: str, sample: str) -> int | None:
        """Return a number from the sample's row, or None if there is no such sample."""
        found = self.sql.execute(f"SELECT {column} FROM vials WHERE label = ?", (sample,))
        return next((vial[0] for vial in found), None)


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Racks:
    def __init__(self) -> None:
        self.places: dict[str, str] = {}
        # An even count of changes means frozen.
        self.changes: dict[str, int] = {}

    def contents(self, rack: str) -> list[str]:
        return [label for label in sorted(self.places) if self.places[label] == rack]

    def add(self, label: str, rack: str) -> None:
        require(label not in self.places and len(self.contents(rack)) < 2)
        self.places[label], self.changes[label] = rack, 0

    def thaw(self, label: str) -> int:
        require(self.changes.get(label) in (0, 2))
        self.changes[label] += 1
        return (self.changes[label] + 1) // 2

    def refreeze(self, label: str) -> None:
        require(self.changes.get(label) == 1)
        self.changes[label] = 2

    def move(self, label: str, rack: str) -> None:
        require(self.changes.get(label) in (0, 2) and len(self.contents(rack)) < 2)
        self.places[label] = rack

    def discard(self, label: str) -> None:
        require(self.changes.get(label) in (1, 3))
        del self.places[label], self.changes[label]


labels, racks = texts("s1", "s2"), texts("top")

SPEC = Spec(
    title="Sample freezer",
    description="A laboratory tracks where its samples are and how often each has been thawed.",
    entry=Freezer,
    inputs=call_lists(
        add=(labels, racks),
        thaw=(labels,),
        refreeze=(labels,),
        move=(labels, racks),
        discard=(labels,),
        contents=(racks,),
    ),
    examples=[
        example(
            ("add", "s1", "top", None),
            ("thaw", "s1", 1),
            ("refreeze", "s1", None),
            ("thaw", "s1", 2),
            ("refreeze", "s1", REFUSED),
            ("discard", "s1", None),
        ),
        example(
            ("add", "a", "top", None),
            ("add", "b", "top", None),
            ("add", "c", "top", REFUSED),
            ("add", "c", "low", None),
            ("move", "c", "top", REFUSED),
            ("move", "a", "low", None),
        ),
    ],
    oracle=player(Racks),
    names={
        "Freezer": ["ColdStore", "Biobank"],
        "sample": ["tube", "specimen"],
        "shelf": ["place", "holder"],
        "found": ["rows", "cursor"],
        "column": ["field", "counter"],
    },
)
