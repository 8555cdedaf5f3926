"""The six quality checks. Each looks for faults, so adding comments or code earns nothing."""

import ast
import re
from collections.abc import Callable, Iterator

from buglab.grading.outline import Function, Outline, falls_through
from buglab.model import QualityCheck
from buglab.sandbox import Code

Faults = Iterator[tuple[int, str]]

MAX_DEPTH = 4
MAX_LOOP_DEPTH = 3
MAX_STATEMENTS = 60
MAX_LINE = 120
REPEATED_RUN = 3

_BUILT_INS = {
    *("abs", "all", "any", "bool", "bytes", "dict", "enumerate", "filter", "float", "int", "iter"),
    *("len", "list", "map", "max", "min", "next", "print", "range", "reversed", "round", "set"),
    *("sorted", "str", "sum", "tuple", "type", "zip"),
}
_KIND_OF_NODE = {
    **dict.fromkeys((ast.List, ast.ListComp), "list"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "dict"),
    **dict.fromkeys((ast.Set, ast.SetComp), "set"),
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
    ast.Compare: "bool",
}
_KIND_OF_TYPE = {"int": "number", "float": "number"} | {
    name: name for name in ("bool", "str", "bytes", "list", "dict", "set", "tuple")
}
_LONG_LINE = re.compile(rf"^.{{{MAX_LINE + 1}}}", re.MULTILINE)
_JUMPS = {ast.Return, ast.Raise, ast.Break, ast.Continue}


def _kind(value: ast.expr | None) -> str | None:
    if isinstance(value, ast.UnaryOp) and not isinstance(value.op, ast.Not):
        value = value.operand
    if isinstance(value, ast.Constant):
        return "None" if value.value is None else _KIND_OF_TYPE.get(type(value.value).__name__)
    return _KIND_OF_NODE.get(type(value))


def _return_faults(function: Function, is_generator: bool) -> Faults:
    node, returns = function.node, function.returns
    annotation = node.returns.value if isinstance(node.returns, ast.Subscript) else node.returns
    promised = _KIND_OF_TYPE.get(annotation.id) if isinstance(annotation, ast.Name) else None
    kinds = {kind: r.lineno for r in returns if (kind := _kind(r.value))}
    if promised:
        for kind, line in kinds.items():
            if kind != promised:
                yield line, f"{node.name} is annotated to return a {promised}, but returns {kind}"
    elif annotation is None and len(found := sorted(kinds.keys() - {"None"})) > 1:
        yield node.lineno, f"{node.name} returns both {found[0]} and {found[1]}"
    gives_value = promised or any(r.value and _kind(r.value) != "None" for r in returns)
    gives_nothing = falls_through(node.body) or any(r.value is None for r in returns)
    if gives_value and gives_nothing and not is_generator:
        yield node.lineno, f"{node.name} should return a value, but some path returns nothing"


def _type_consistency(outline: Outline) -> Faults:
    yields = [node.lineno for node in outline.nodes[ast.Yield] + outline.nodes[ast.YieldFrom]]
    for function in outline.functions:
        lines = range(function.node.lineno, (function.node.end_lineno or 0) + 1)
        yield from _return_faults(function, any(line in lines for line in yields))
    for node in outline.nodes[ast.Compare]:
        if type(node.ops[0]) in (ast.Eq, ast.NotEq) and _kind(node.comparators[0]) == "None":
            yield node.lineno, "compare with None by `is`, not `==`"


def _naming(outline: Outline) -> Faults:
    nodes = outline.nodes
    bound = [(n.id, n.lineno) for n in nodes[ast.Name] if type(n.ctx) is ast.Store]
    bound += [(n.arg, n.lineno) for n in nodes[ast.arg]]
    bound += [(f.node.name, f.node.lineno) for f in outline.functions]
    for name, line in bound:
        if name in _BUILT_INS and line not in outline.class_lines:
            yield line, f"`{name}` hides a built-in"
        elif name in ("l", "O", "I"):
            yield line, f"`{name}` is easily read as a digit"
        elif name[0].islower() and not name.islower():
            yield line, f"`{name}` is not snake_case"
    for function in outline.functions:
        if function.node.name != function.node.name.lower():
            yield function.node.lineno, f"`{function.node.name}` is not snake_case"
    for node in nodes[ast.ClassDef]:
        if node.name.lstrip("_")[:1].islower():
            yield node.lineno, f"class `{node.name}` is not in CapWords"


def _strings(statements: list[ast.stmt]) -> list[str | bytes]:
    parts = (part for statement in statements for part in ast.walk(statement))
    values = (part.value for part in parts if isinstance(part, ast.Constant))
    return [value for value in values if isinstance(value, str | bytes)]


def _duplication(outline: Outline) -> Faults:
    lines = outline.source.split("\n")

    def text(first: ast.stmt, last: ast.stmt) -> str:
        # Without comments and spacing, so that neither disguises a copy. That mangles strings
        # too, so a match is confirmed on those.
        span = lines[first.lineno - 1 : last.end_lineno]
        span[-1] = span[-1][: last.end_col_offset]
        span[0] = span[0][first.col_offset :]
        return "".join([line.partition(" # ")[0] for line in span]).replace(" ", "")

    for node in outline.nodes[ast.If]:
        yes, no = node.body, node.orelse
        alike = len(yes) == len(no) and text(yes[0], yes[-1]) == text(no[0], no[-1])
        if alike and _strings(yes) == _strings(no):
            yield node.lineno, "both branches do the same"
    runs: dict[str, list[ast.stmt]] = {}
    for block in outline.blocks:
        defined = set()
        for at, node in enumerate(block):
            if type(node) is ast.FunctionDef and not node.decorator_list:
                if node.name in defined:
                    yield node.lineno, f"{node.name} is defined twice"
                defined.add(node.name)
            elif at + REPEATED_RUN <= len(block):
                run = block[at : at + REPEATED_RUN]
                earlier = runs.setdefault(text(node, run[-1]), run)
                if earlier[0].lineno != node.lineno and _strings(earlier) == _strings(run):
                    yield node.lineno, f"these statements repeat those at line {earlier[0].lineno}"


def _is_blanket(kind: ast.expr | None) -> bool:
    kinds = kind.elts if isinstance(kind, ast.Tuple) else [kind]
    return any(k is None or getattr(k, "id", "") in ("Exception", "BaseException") for k in kinds)


def _error_handling(outline: Outline) -> Faults:
    for handler in outline.nodes[ast.ExceptHandler]:
        if _is_blanket(handler.type) and not isinstance(handler.body[-1], ast.Raise):
            yield handler.lineno, "a blanket except hides errors; name the one that you expect"
    for item in outline.nodes[ast.withitem]:
        call = item.context_expr
        if _called(call) == "suppress" and any(map(_is_blanket, call.args)):
            yield call.lineno, "this suppresses every error; name the one that you expect"
    for node in outline.nodes[ast.Raise]:
        kind = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        if kind is not None and _is_blanket(kind):
            yield node.lineno, "raise a specific exception, not Exception"
    for node in outline.nodes[ast.Try]:
        if any(type(statement) in _JUMPS - {ast.Raise} for statement in node.finalbody):
            yield node.finalbody[0].lineno, "leaving a finally block early swallows errors"


def _called(call: ast.expr) -> str:
    if not isinstance(call, ast.Call):
        return ""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _performance(outline: Outline) -> Faults:
    depth, line = outline.deepest_loop
    if depth > MAX_LOOP_DEPTH:
        yield line, f"loops are nested {depth} deep"
    nodes = outline.nodes[ast.Call] + outline.nodes[ast.Assign] + outline.nodes[ast.Compare]
    for node in nodes if outline.loop_lines else ():
        match node if node.lineno in outline.loop_lines else None:
            case ast.Call(func=ast.Attribute(attr="pop"), args=[ast.Constant(value=0)]):
                yield node.lineno, "pop(0) in a loop moves the whole list; use a deque"
            case ast.Call(func=ast.Attribute(attr="insert"), args=[ast.Constant(value=0), _]):
                yield node.lineno, "insert(0, ...) in a loop moves the whole list; use a deque"
            case ast.Assign(
                targets=[ast.Name(id=name)],
                value=ast.BinOp(left=ast.Name(id=old), right=ast.List()),
            ) if name == old:
                yield node.lineno, "this copies the list on every turn; use append"
            case ast.Compare(
                ops=[ast.In() | ast.NotIn()],
                comparators=[ast.Call(func=ast.Name(id="list" | "sorted"))],
            ):
                yield node.lineno, "this builds a list on every turn only to search it"


def _readability(outline: Outline) -> Faults:
    depth, line = outline.deepest
    if depth > MAX_DEPTH:
        yield line, f"blocks are nested {depth} deep; {MAX_DEPTH} is the limit"
    for function in outline.functions:
        if function.statements > MAX_STATEMENTS:
            yield function.node.lineno, f"{function.node.name} has over {MAX_STATEMENTS} statements"
    if long := _LONG_LINE.search(outline.source):
        yield outline.source.count("\n", 0, long.start()) + 1, f"over {MAX_LINE} characters long"
    for block in outline.blocks:
        for at in range(1, len(block)):
            if type(block[at - 1]) in _JUMPS:
                yield block[at].lineno, "this code can never run"
            elif block[at - 1].end_lineno == block[at].lineno:
                yield block[at].lineno, "several statements share one line"


_CHECKS: dict[str, Callable[[Outline], Faults]] = {
    "type consistency": _type_consistency,
    "naming": _naming,
    "duplication": _duplication,
    "error handling": _error_handling,
    "performance": _performance,
    "readability": _readability,
}
_PASSED = {name: QualityCheck(name, True) for name in _CHECKS}


def check_quality(code: Code) -> tuple[QualityCheck, ...]:
    """Each check, with the first fault that it found."""
    outline = Outline(code)
    results = []
    for name, check in _CHECKS.items():
        fault = next(check(outline), None)
        results.append(
            QualityCheck(name, False, f"line {fault[0]}: {fault[1][:200]}")
            if fault
            else _PASSED[name]
        )
    return tuple(results)
