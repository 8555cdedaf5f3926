"""Confidence intervals."""

import math

import pytest

from buglab.agent.evaluation.summary import wilson_interval


@pytest.mark.parametrize(("solved", "played"), [(1, 10), (81, 263), (29, 30)])
def test_each_end_lies_where_the_score_test_starts_to_reject(solved, played):
    for end, z in zip(wilson_interval(solved, played), (1.95996, -1.95996), strict=True):
        error = math.sqrt(end * (1 - end) / played)
        assert (solved / played - end) / error == pytest.approx(z, abs=1e-4)


def test_none_solved_and_all_solved_still_have_a_width():
    assert wilson_interval(0, 10) == (0, pytest.approx(0.2775, abs=1e-4))
    assert wilson_interval(10, 10) == (pytest.approx(0.7225, abs=1e-4), 1)
