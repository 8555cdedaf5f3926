"""Counts of rollouts and of their groups, and a sum of them that fades with age."""

from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field

Amount = Annotated[float, Field(ge=0, le=1e15)]
Draw = Annotated[int, Field(ge=0, le=10**15)]
"""A problem's number among those drawn, from 0. It is the curriculum's only clock."""


@dataclass(frozen=True, slots=True)
class Counts:
    rollouts: Amount = 0.0
    solved: Amount = 0.0
    groups: Amount = 0.0
    """Problems with several rollouts."""
    mixed: Amount = 0.0
    """Groups in which some rollouts solved the problem and some did not."""
    lone: Amount = 0.0
    """Problems with one rollout, which cannot show whether a group would be mixed."""

    @classmethod
    def of_problem(cls, rollouts: int, solved: int) -> Self:
        mixed = 0 < solved < rollouts
        return cls(rollouts, solved, int(rollouts > 1), int(mixed), int(rollouts == 1))

    @property
    def problems(self) -> float:
        return self.groups + self.lone

    def plus(self, other: "Counts", weight: float = 1.0) -> "Counts":
        # Taking back a faded amount can undershoot zero by a rounding error.
        return Counts(
            max(self.rollouts + weight * other.rollouts, 0.0),
            max(self.solved + weight * other.solved, 0.0),
            max(self.groups + weight * other.groups, 0.0),
            max(self.mixed + weight * other.mixed, 0.0),
            max(self.lone + weight * other.lone, 0.0),
        )

    def revised(self, old: "Counts", new: "Counts", weight: float = 1.0) -> "Counts":
        """With one problem's counts replaced."""
        return self.plus(new, weight).plus(old, -weight)


NOTHING = Counts()


def fading(age: int, half_life: int) -> float:
    return float(0.5 ** (age / half_life))


@dataclass(frozen=True, slots=True)
class Tally:
    """The results of one cell."""

    total: Counts = NOTHING
    recent: Counts = NOTHING
    """Each problem weighted by how long before `newest` it was drawn."""
    newest: Draw = 0

    def recent_at(self, draw: int, half_life: int) -> Counts:
        return NOTHING.plus(self.recent, fading(draw - self.newest, half_life))

    def revised(self, draw: int, old: Counts, new: Counts, half_life: int) -> "Tally":
        """A result is dated by its draw, so the order in which results come does not matter."""
        newest = max(self.newest, draw)
        weight = fading(newest - draw, half_life)
        recent = self.recent_at(newest, half_life).revised(old, new, weight)
        return Tally(self.total.revised(old, new), recent, newest)
