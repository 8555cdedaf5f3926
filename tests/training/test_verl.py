"""`compute_score`, called as verl's reward managers call it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import buglab
from buglab.training.rows import verl_row
from buglab.training.verl import compute_score


def score(problem, reply, **options):
    row = verl_row(problem)
    return compute_score(
        data_source=row["data_source"],
        solution_str=reply,
        ground_truth=row["reward_model"]["ground_truth"],
        extra_info={**row["extra_info"], "num_turns": None},
        **options,
    )


def test_threads_pay_one_for_the_fix_and_nothing_for_the_bug():
    problems = [buglab.generate(seed) for seed in range(4)]
    pairs = [(p, reply) for p in problems for reply in (p.reference_code, p.buggy_code, "")]
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda pair: score(*pair), pairs)) == [1.0, 0.0, 0.0] * 4


def test_details_keep_the_solve_rate_apart_from_a_blended_score():
    problem = buglab.generate(0)
    report = buglab.grade(problem, problem.buggy_code)
    options = {"reward_mode": "blended", "details": True, "reward_router_address": None}
    details = score(problem, problem.buggy_code, **options)
    assert details["score"] == report.reward > 0
    assert details["acc"] == 0


def test_an_unknown_problem_raises_instead_of_scoring_zero():
    with pytest.raises(ValueError, match="unknown problem_id"):
        compute_score("buglab", "pass", "42")
