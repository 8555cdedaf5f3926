"""Recognise single expressions and statements that no person would write."""

import ast
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any


def same(first: object, second: object) -> bool:
    """Whether two pieces of syntax read alike."""
    if type(first) is not type(second):
        return False
    if isinstance(first, ast.AST):
        fields = (field for field in first._fields if field != "ctx")
        return all(same(getattr(first, field), getattr(second, field)) for field in fields)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    return first == second


def _repeats(parts: Sequence[object]) -> bool:
    return any(same(first, second) for first, second in combinations(parts, 2))


def _number(node: ast.AST | None) -> float | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        value = _number(node.operand)
        return None if value is None else -value
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return node.value
    return None


def _called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _idle(operator: ast.operator, operand: ast.expr) -> bool:
    additive = isinstance(operator, ast.Add | ast.Sub | ast.LShift | ast.RShift)
    bitwise = isinstance(operator, ast.BitAnd | ast.BitOr | ast.BitXor)
    return _number(operand) in ((0,) if additive or bitwise else (0, 1))


def _arithmetic(node: ast.BinOp) -> Iterator[str]:
    left, right = node.left, node.right
    if _idle(node.op, right) or _number(left) == 0:
        yield "idle operation"
    if isinstance(node.op, ast.Mult | ast.Pow) and _number(left) == 1:
        yield "idle operation"
    if not isinstance(node.op, ast.Mult) and same(left, right):
        yield "equal operands"
    if isinstance(node.op, ast.Add | ast.Sub):
        terms = [right, left]
        while isinstance(last := terms[-1], ast.BinOp) and isinstance(last.op, ast.Add | ast.Sub):
            terms[-1:] = last.right, last.left
        if sum(_number(term) is not None for term in terms) > 1 or _repeats(terms):
            yield "terms that cancel or add up"


def _comparison(node: ast.Compare) -> Iterator[str]:
    operands = [node.left, *node.comparators]
    if _repeats(operands):
        yield "equal operands"
    for operator, (left, right) in zip(node.ops, pairwise(operands), strict=True):
        if all(isinstance(side, ast.Constant) or _number(side) for side in (left, right)):
            yield "constant condition"
        bound = _number(right) if _called(left) in {"len", "abs"} else None
        if bound is not None and bound < isinstance(operator, ast.Lt | ast.GtE):
            yield "constant condition"


def _unary(node: ast.UnaryOp) -> Iterator[str]:
    inner = node.operand
    if isinstance(inner, ast.UnaryOp) and type(inner.op) is type(node.op):
        yield "double negation"
    if isinstance(node.op, ast.Not) and isinstance(inner, ast.Compare) and len(inner.ops) == 1:
        yield "negated comparison"
    if isinstance(inner, ast.Constant) and (isinstance(node.op, ast.Not) or inner.value == 0):
        yield "idle operation"


def _branch(node: ast.If | ast.IfExp | ast.While) -> Iterator[str]:
    if isinstance(node.test, ast.Constant):
        yield f"constant condition {type(node).__name__} {node.test.value!r}"
    if same(node.body, node.orelse):
        yield "equal branches"
    match node:
        case ast.If(orelse=[ast.If(test=test)]) if same(test, node.test):
            yield "unreachable"


def _call(node: ast.Call) -> Iterator[str]:
    name, arguments = _called(node), node.args
    if name in {"min", "max", "range", "zip", "divmod"} and _repeats(arguments):
        yield "equal operands"
    if name == "range" and len(arguments) == 3 and _number(arguments[2]) in (0, 1):
        yield "idle operation"
    if name and len(arguments) == 1 and _called(arguments[0]) == name:
        yield "idle operation"


def _slice(node: ast.Slice) -> Iterator[str]:
    if _number(node.step) in (0, 1) or _number(node.upper) == 0:
        yield "idle operation"
    if node.lower and (same(node.lower, node.upper) or _number(node.lower) == 0):
        yield "idle operation"


def _assignment(node: ast.Assign) -> Iterator[str]:
    target, value = node.targets[0], node.value
    if same(target, value):
        yield "self-assignment"
    if isinstance(target, ast.Tuple):
        if _repeats(target.elts):
            yield "repeated item"
        if isinstance(value, ast.Tuple) and any(map(same, target.elts, value.elts)):
            yield "self-assignment"


def _when(test: Callable[[Any], bool], oddity: str) -> Callable[[Any], Iterator[str]]:
    return lambda node: iter([oddity] if test(node) else [])


def _repeats_literal(parts: Sequence[ast.expr | None]) -> bool:
    values = [part.value for part in parts if isinstance(part, ast.Constant)]
    names = [part.id for part in parts if isinstance(part, ast.Name)]
    return len(set(values)) < len(values) or len(set(names)) < len(names)


def _copies(node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> bool:
    first, *others = node.generators
    return not others and not first.ifs and same(node.elt, first.target)


CHECKS: dict[type[ast.AST], Callable[[Any], Iterator[str]]] = {
    ast.BinOp: _arithmetic,
    ast.Compare: _comparison,
    ast.UnaryOp: _unary,
    ast.If: _branch,
    ast.IfExp: _branch,
    ast.While: _branch,
    ast.Call: _call,
    ast.Slice: _slice,
    ast.Assign: _assignment,
    ast.AugAssign: _when(lambda node: _idle(node.op, node.value), "idle operation"),
    ast.BoolOp: _when(lambda node: _repeats(node.values), "equal operands"),
    ast.Dict: _when(lambda node: _repeats_literal(node.keys), "repeated item"),
    ast.Set: _when(lambda node: _repeats_literal(node.elts), "repeated item"),
    **dict.fromkeys([ast.ListComp, ast.SetComp, ast.GeneratorExp], _when(_copies, "idle loop")),
    ast.Pass: _when(lambda node: True, "pass"),
    ast.JoinedStr: _when(
        lambda node: all(isinstance(part, ast.Constant) for part in node.values), "plain f-string"
    ),
}


def _leaves(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return() | ast.Raise() | ast.Continue() | ast.Break():
            return True
        case ast.If():
            return any(map(_leaves, statement.body)) and any(map(_leaves, statement.orelse))
        case ast.While(test=ast.Constant(value=True)):
            return not any(isinstance(node, ast.Break) for node in ast.walk(statement))
    return False


def _ends_idly(block: Sequence[ast.stmt]) -> bool:
    """Whether a loop's body ends in a `continue` that skips nothing."""
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _ends_idly(last.body) or _ends_idly(last.orelse)
    return isinstance(last, ast.Continue)


def block_oddities(owner: ast.AST, block: Sequence[ast.stmt]) -> Iterator[str]:
    """What is odd about the order of the statements in a block."""
    for first, second in pairwise(block):
        if _leaves(first):
            yield "unreachable"
        elif type(second) is ast.Assign and isinstance(
            first, ast.Assign | ast.AnnAssign | ast.AugAssign
        ):
            target = first.targets[0] if isinstance(first, ast.Assign) else first.target
            if same(target, second.targets[0]) and not any(
                same(target, part) for part in ast.walk(second.value)
            ):
                yield "overwritten at once"
        elif type(first) is ast.If is type(second) and same(first.test, second.test):
            yield "repeated condition"
    if isinstance(owner, ast.For | ast.While) and block is owner.body:
        if _ends_idly(block):
            yield "idle continue"
        if isinstance(block[-1], ast.Break):
            yield "loop that never repeats"
