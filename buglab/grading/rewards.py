"""The arithmetic of scores and step rewards."""

from collections.abc import Sequence

from buglab.model import Report
from buglab.taxonomy import RewardMode

TEST_WEIGHT, QUALITY_WEIGHT = 0.7, 0.3
IMPROVEMENT_BONUS = 0.05


def blended(test_score: float, quality_score: float) -> float:
    return TEST_WEIGHT * test_score + QUALITY_WEIGHT * quality_score


def partial_progress(passed: int, baseline: int, total: int) -> float:
    """For an unsolved problem: half the share of the gap that was closed, on secret cases."""
    if total <= baseline:
        return 0.0
    return 0.5 * max(passed - baseline, 0) / (total - baseline)


def step_reward(mode: RewardMode, earlier: Sequence[Report], report: Report) -> float:
    if mode is RewardMode.PROGRESS:
        return max(report.progress - max((r.progress for r in earlier), default=0.0), 0.0)
    improved = bool(earlier) and report.reward > earlier[-1].reward
    return min(max(report.reward + IMPROVEMENT_BONUS * improved, 0.0), 1.0)
