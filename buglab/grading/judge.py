"""Runs code on cases in the sandbox, and decides here which of them passed."""

import ast
import functools
from collections.abc import Sequence
from typing import NamedTuple

from buglab import sandbox
from buglab.errors import SandboxError
from buglab.grading.compare import same
from buglab.model import RAISES, Case, Suite
from buglab.sandbox import Call, Code, Job, Outcome, Status, values

_ACCEPT_STEPS = 2_000_000
_TRUE = values.encode(True)
_IMMUTABLE = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Name, ast.Attribute)


class Prepared(NamedTuple):
    """A case in the form that the sandbox speaks."""

    call: Call
    answer: bytes
    raises: str | None


def prepare(case: Case) -> Prepared:
    arguments: bytes | str
    try:
        arguments = values.encode(values.read_all(case.input))
    except ValueError:
        arguments = case.input
    if case.expected_output.startswith(RAISES):
        return Prepared((arguments, case.budget), b"", case.expected_output.removeprefix(RAISES))
    return Prepared(
        (arguments, case.budget), values.encode(values.read(case.expected_output)), None
    )


@functools.lru_cache(maxsize=1024)
def prepare_suite(suite: Suite) -> tuple[Prepared, ...]:
    return tuple(map(prepare, suite.cases))


def is_decodable(case: Prepared, outcome: Outcome) -> bool:
    """Decoding is slow, and a hostile set is quadratic, so a far too long answer is just wrong."""
    return len(outcome.data) <= 3 * len(case.answer) + 4096


def verdicts(suite: Suite, cases: Sequence[Prepared], outcomes: Sequence[Outcome]) -> list[bool]:
    """Which cases passed. `suite` gives the rules of comparison."""
    passed: list[bool] = []
    undecided: dict[int, Call] = {}
    returned = Status.RETURNED
    for case, outcome in zip(cases, outcomes, strict=True):
        if case.raises:
            passed.append(outcome.status is Status.RAISED and case.raises in outcome.raised().names)
        elif outcome.status is not returned:
            passed.append(False)
        elif outcome.data == case.answer:
            passed.append(True)
        else:
            passed.append(False)
            if not is_decodable(case, outcome):
                continue
            try:
                actual = values.decode(outcome.data)
            except ValueError:
                continue
            passed[-1] = same(values.decode(case.answer), actual, suite.tolerance)
            if suite.accepts and not passed[-1]:
                given = case.call[0]
                undecided[len(passed) - 1] = (
                    values.encode((actual, *values.decode(given)))
                    if isinstance(given, bytes)
                    else f"{values.show(actual)}, {given}",
                    _ACCEPT_STEPS,
                )
    if suite.accepts and undecided:
        run = sandbox.run(Job(_property(suite.accepts), "accepts", list(undecided.values())))
        if run.load_failure:
            raise SandboxError("the problem's `accepts` property did not load")
        for index, outcome in zip(undecided, run.outcomes, strict=True):
            passed[index] = outcome.status is returned and outcome.data == _TRUE
    return passed


@functools.lru_cache(maxsize=64)
def _property(source: str) -> Code:
    code = Code(source)
    code.payload()
    return code


def may_keep_state(code: Code) -> bool:
    """Whether one call could change what a later one sees. It errs toward yes."""
    nodes = code.nodes
    if nodes[ast.Global]:
        return True
    lasting = [d for node in nodes[ast.arguments] for d in node.defaults + node.kw_defaults if d]
    for scope in (code.tree, *nodes[ast.ClassDef]):
        for node in scope.body:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                lasting += node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
            elif scope is code.tree and isinstance(node, ast.FunctionDef) and node.decorator_list:
                return True
    stores = (node.value for node in nodes[ast.Attribute] if type(node.ctx) is ast.Store)
    defined = {node.name for node in nodes[ast.FunctionDef] + nodes[ast.ClassDef]}
    return not all(isinstance(node, _IMMUTABLE) for node in lasting) or any(
        isinstance(owner, ast.Name) and owner.id in defined for owner in stores
    )
