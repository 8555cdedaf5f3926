"""Commands on one problem: show it, and grade a fix."""

import dataclasses
import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import buglab
from buglab.cli import options
from buglab.errors import RequestError


def show(
    problem_id: Annotated[str | None, Argument(help="Replays this problem.")] = None,
    seed: options.SeedOption = None,
    task_id: options.TaskOption = None,
    difficulty: options.DifficultyOption = None,
    category: options.CategoryOption = None,
    source: options.SourceOption = "generated",
    split: options.SplitOption = "train",
    pack: options.PackOption = None,
    version: options.VersionOption = None,
    diff: Annotated[bool, Option("--diff", help="Reveal the bug.")] = False,
) -> None:
    """Print a problem."""
    if problem_id is None:
        problem = buglab.generate(seed, task_id, difficulty, category, source, split, pack, version)
    elif any(option is not None for option in (seed, task_id, difficulty, category, version)):
        raise RequestError("give a problem id, or a seed and filters, but not both")
    else:
        problem = buglab.load(problem_id, pack)
    print(f"id: {problem.problem_id}")
    print(f"task: {problem.task_id}, {problem.difficulty}, {problem.category}\n")
    print(problem.prompt[-1]["content"])
    if diff:
        print()
        for bug in problem.bugs:
            print(f"bug: line {bug.line}, {bug.category}, {bug.mutator}")
        print(problem.diff, end="")


def grade(
    problem_id: Annotated[str, Argument(metavar="ID")],
    file: Annotated[Path, Argument(help="Code or a whole reply, in UTF-8; - for standard input.")],
    pack: options.PackOption = None,
    as_json: Annotated[bool, Option("--json", help="Print the whole report as JSON.")] = False,
) -> None:
    """Grade a fix. The exit status is 0 if it is solved, and 1 if not."""
    problem = buglab.load(problem_id, pack)
    report = buglab.grade(problem, _read_reply(file))
    if as_json:
        print(json.dumps(dataclasses.asdict(report)))
    else:
        print(report.feedback)
        print(
            f"solved={str(report.solved).lower()} reward={report.reward:.2f} "
            f"test_score={report.test_score:.2f} quality_score={report.quality_score:.2f} "
            f"progress={report.progress:.2f} edit_size={report.edit_size}"
        )
    raise Exit(not report.solved)


def _read_reply(file: Path) -> str:
    from buglab.grading.extract import MAX_REPLY_CHARS

    try:
        with open(sys.stdin.fileno() if str(file) == "-" else file, encoding="utf-8-sig") as stream:
            return stream.read(MAX_REPLY_CHARS + 1)
    except UnicodeDecodeError as error:
        raise RequestError(f"{file} is not UTF-8 text; save it as UTF-8 ({error})") from error
