"""`buglab show` and `buglab grade` on one problem."""

import pytest
from typer.testing import CliRunner

import buglab
from buglab.cli import app

PROBLEM = buglab.generate(7)


def test_show_reveals_the_bug_only_when_asked(cli):
    plain = cli("show", "--seed", 7).stdout
    assert PROBLEM.problem_id in plain and PROBLEM.buggy_code in plain and "+++" not in plain
    assert cli("show", PROBLEM.problem_id, "--diff").stdout.endswith(PROBLEM.diff)


def test_grade_reads_a_file_as_windows_saves_it(cli, tmp_path):
    path = tmp_path / "fix.py"
    path.write_text(PROBLEM.reference_code, encoding="utf-8-sig", newline="\r\n")
    ended = cli("grade", PROBLEM.problem_id, path)
    assert ended.returncode == 0 and "solved=true reward=1.00" in ended.stdout
    assert cli("grade", PROBLEM.problem_id, "-", input=PROBLEM.buggy_code).returncode == 1
    path.write_text(PROBLEM.reference_code, encoding="utf-16")
    assert "not UTF-8" in cli("grade", PROBLEM.problem_id, path).stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["show", "--difficulty", "nope"], "easy, medium, hard"),
        (["grade", "nope", "-"], "unknown problem_id"),
        (["grade", PROBLEM.problem_id, "missing.py"], "missing.py"),
    ],
)
def test_bad_input_is_one_clear_line(cli, arguments, complaint):
    ended = cli(*arguments, input="")
    assert ended.returncode == 2 and complaint in ended.stderr and ended.stderr.count("\n") == 1


def test_show_filters_by_mutator():
    mutator = buglab.generate(8).bugs[0].mutator
    shown = CliRunner().invoke(app, ["show", "--seed", "7", "--mutator", mutator]).stdout
    assert buglab.generate(7, mutator=mutator).problem_id in shown


def test_the_version_is_printed():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"buglab {buglab.__version__}\n"


@pytest.mark.parametrize("data", [b"PAR1\x15\xff\n\x00\n", b"id,reply\n1,x\n", b"[\n{}\n]"])
def test_a_file_that_is_not_json_lines_is_refused_whole(tmp_path, data):
    (path := tmp_path / "replies").write_bytes(data)
    ended = CliRunner().invoke(app, ["grade", str(path)])
    assert "is not a JSON Lines file" in str(ended.exception) and not ended.output
