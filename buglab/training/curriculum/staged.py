"""The staged policy: one tier at a time, moving up and down by solve rate."""

from dataclasses import dataclass, replace

from buglab.taxonomy import Difficulty
from buglab.training.curriculum.cells import Shares, normalized
from buglab.training.curriculum.counts import NOTHING, Counts, Draw
from buglab.training.curriculum.options import Options


@dataclass(frozen=True, slots=True)
class Stage:
    tier: Difficulty
    since: Draw = 0
    """The first draw at this tier. A result for an earlier draw says nothing about this stay."""
    window: Counts = NOTHING
    """The results since the last decision."""

    def revised(self, tier: Difficulty, draw: int, old: Counts, new: Counts) -> "Stage":
        if tier is not self.tier or draw < self.since:
            return self
        return replace(self, window=self.window.revised(old, new))

    def decided(self, tiers: list[Difficulty], draw: int, options: Options) -> "Stage":
        """The stage for the next draw. Deciding only then makes the order of results irrelevant."""
        if self.window.problems < options.window or not self.window.rollouts:
            return self
        rate = self.window.solved / self.window.rollouts
        place = tiers.index(self.tier) + (rate >= options.promote) - (rate <= options.demote)
        if 0 <= place < len(tiers) and tiers[place] is not self.tier:
            return Stage(tiers[place], draw)
        return Stage(self.tier, self.since)


def tiers_of(uniform: Shares) -> list[Difficulty]:
    """Those that the filters leave, easiest first."""
    offered = {cell.difficulty for cell in uniform}
    return [tier for tier in Difficulty if tier in offered]


def staged_shares(uniform: Shares, stage: Stage) -> Shares:
    return normalized({c: share for c, share in uniform.items() if c.difficulty is stage.tier})
