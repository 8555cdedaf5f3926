"""The estimate of pass@k."""

from itertools import combinations
from statistics import fmean

import pytest

from buglab.training.bulk.pass_rates import pass_at


def test_pass_at_k_is_the_share_of_all_choices_of_k_replies_that_hold_a_fix():
    for solved in range(7):
        verdicts = [True] * solved + [False] * (6 - solved)
        for k in range(1, 7):
            assert pass_at(k, 6, solved) == pytest.approx(
                fmean(map(any, combinations(verdicts, k)))
            )


def test_thousands_of_replies_do_not_overflow():
    assert pass_at(2000, 4000, 1) == pytest.approx(0.5)
