"""Grading by problem or by id, one reply or many."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from buglab.generation import load
from buglab.grading import grade_problem
from buglab.model import Problem, Report
from buglab.packs.catalog import PackPath
from buglab.sandbox.pool import shared_pool


def _resolved(problem: Problem | str, pack: PackPath) -> Problem:
    return problem if isinstance(problem, Problem) else load(problem, pack)


def grade(problem: Problem | str, reply: str | None, pack: PackPath = None) -> Report:
    """Grade code, or a model's whole reply. A bad reply scores low; a failure of ours raises."""
    return grade_problem(_resolved(problem, pack), reply)


def grade_many(
    items: Iterable[tuple[Problem | str, str | None]], pack: PackPath = None
) -> list[Report]:
    """Grade on every core. The reports are in the order of the items."""
    pairs = [(_resolved(problem, pack), reply) for problem, reply in items]
    with ThreadPoolExecutor(shared_pool().capacity) as threads:
        return list(threads.map(lambda pair: grade_problem(*pair), pairs))
