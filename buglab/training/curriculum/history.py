"""A whole run's results by tier, in a bounded number of equal spans of draws."""

from dataclasses import dataclass, field

from buglab.taxonomy import Difficulty
from buglab.training.curriculum.counts import NOTHING, Counts
from buglab.training.curriculum.options import Count

MAX_SPANS = 64


@dataclass
class History:
    width: Count = 16
    """Draws in a span. It doubles whenever the spans run out."""
    spans: list[dict[Difficulty, Counts]] = field(default_factory=list)

    def revise(self, tier: Difficulty, draw: int, old: Counts, new: Counts) -> None:
        while draw >= self.width * MAX_SPANS:
            self._widen()
        place = draw // self.width
        self.spans += [{} for _ in range(place + 1 - len(self.spans))]
        self.spans[place][tier] = self.spans[place].get(tier, NOTHING).revised(old, new)

    def _widen(self) -> None:
        merged = self.spans[::2]
        for first, second in zip(merged, self.spans[1::2], strict=False):
            for tier, counts in second.items():
                first[tier] = first.get(tier, NOTHING).plus(counts)
        self.width, self.spans = 2 * self.width, merged
