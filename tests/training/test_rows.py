"""The row of each format."""

from dataclasses import replace

import pytest

import buglab
from buglab.training.rows import problems_row, sft_row, trl_row, verl_row


def test_a_problems_row_has_the_problems_own_fields():
    problem = buglab.generate(1, difficulty="hard")
    row = problems_row(problem)
    for name in row.keys() - {"bugs"}:
        assert row[name] == getattr(problem, name)
    assert [buglab.Bug(**bug) for bug in row["bugs"]] == list(problem.bugs)
    assert len(row["test_cases"]) + len(row["hidden_tests"]) == len(problem.suite.cases)


def test_sft_messages_are_the_prompt_and_then_a_fix():
    for problem in map(buglab.generate, range(10)):
        *prompt, fix = sft_row(problem)["messages"]
        assert prompt == problem.prompt
        assert fix["role"] == "assistant"
        assert buglab.grade(problem, fix["content"]).solved


def test_a_fence_inside_the_code_does_not_end_the_sft_fix():
    problem = buglab.generate(1)
    code = f'"""Use it so:\n\n```\nrun()\n```\n"""\n{problem.reference_code}'
    fix = sft_row(replace(problem, reference_code=code))["messages"][-1]
    assert buglab.grade(problem, fix["content"]).solved


@pytest.mark.parametrize("make_row", [trl_row, verl_row])
def test_a_trainers_row_does_not_depend_on_the_answer(make_row):
    problem = buglab.generate(2)
    row = make_row(problem)
    assert row["prompt"] == problem.prompt
    assert row == make_row(replace(problem, reference_code="", bugs=(), suite=None))


def test_verls_ground_truth_rebuilds_the_problem():
    problem = buglab.generate(3)
    assert buglab.load(verl_row(problem)["reward_model"]["ground_truth"]) == problem
