"""What users stored with the first release still opens whole. Never change the files in stored/."""

import json
from pathlib import Path

import pyarrow.parquet

import buglab
from buglab.training.verl import compute_score

STORED = Path(__file__).with_name("stored")
EXPECTED = json.loads((STORED / "expected.json").read_bytes())


def test_a_pack_gives_the_same_problems():
    pack = STORED / "pack"
    for seed, (problem_id, buggy_code) in EXPECTED["pack"].items():
        problem = buglab.generate(int(seed), split="all", pack=pack)
        assert (problem.problem_id, problem.buggy_code) == (problem_id, buggy_code)
        assert buglab.grade(problem_id, problem.reference_code, pack).solved
    [fixed] = buglab.curated(pack)
    assert buglab.grade(fixed, fixed.reference_code).solved
    assert not buglab.grade(fixed, fixed.buggy_code).solved


def test_exported_rows_match_the_problems_that_their_ids_name():
    rows = list(map(json.loads, (STORED / "problems.jsonl").read_text("utf-8").splitlines()))
    assert len(rows) == 3
    for row in rows:
        problem = buglab.load(row["problem_id"])
        assert row.pop("bugs") == [
            {"category": bug.category, "mutator": bug.mutator, "line": bug.line}
            for bug in problem.bugs
        ]
        assert row == {name: getattr(problem, name) for name in row}


def test_a_trainers_rows_can_still_be_scored():
    rows = pyarrow.parquet.read_table(STORED / "verl.parquet").to_pylist()
    assert len(rows) == 3
    for row in rows:
        problem = buglab.load(truth := row["reward_model"]["ground_truth"])
        assert row["prompt"] == problem.prompt
        assert (
            compute_score(row["data_source"], problem.reference_code, truth, row["extra_info"]) == 1
        )


def test_a_curriculum_goes_on_where_it_stopped():
    curriculum = buglab.Curriculum.load(STORED / "curriculum.json")
    assert [curriculum.next_problem().problem_id for _ in range(5)] == EXPECTED["curriculum"]
