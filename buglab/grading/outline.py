"""The facts about a program's statements that the quality checks share, from one walk."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from buglab.sandbox import Code

_COMPOUND = {
    *(ast.If, ast.For, ast.While, ast.AsyncFor, ast.With, ast.AsyncWith),
    *(ast.Try, ast.TryStar, ast.Match),
}
_LOOPS = {ast.For, ast.While, ast.AsyncFor}


@dataclass(slots=True)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef
    returns: list[ast.Return] = field(default_factory=list)
    statements: int = 0


class Outline:
    def __init__(self, code: Code) -> None:
        self.source = code.source
        self.nodes = code.nodes
        self.functions: list[Function] = []
        self.blocks: list[list[ast.stmt]] = []
        self.deepest = (0, 0)
        """The greatest nesting within a function, and its line."""
        self.deepest_loop = (0, 0)
        self.loop_lines: set[int] = set()
        """The lines that a loop runs again and again."""
        self.class_lines: set[int] = set()
        """The lines on which a class's own members start."""
        # A stack instead of recursion: a long elif chain is a deep tree.
        pending: list[tuple[list[ast.stmt], Function | None, int, int]]
        pending = [(code.tree.body, None, 0, 0)]
        for block, function, depth, loops in pending:
            self.blocks.append(block)
            if function:
                function.statements += len(block)
            if block and depth > self.deepest[0]:
                self.deepest = (depth, block[0].lineno)
            for node in block:
                kind = type(node)
                if kind in _COMPOUND:
                    inner = loops + (kind in _LOOPS)
                    if inner > loops:
                        self.deepest_loop = max(self.deepest_loop, (inner, node.lineno))
                        body = node.body  # type: ignore[attr-defined]
                        self.loop_lines.update(range(body[0].lineno, body[-1].end_lineno + 1))
                    pending += [(b, function, depth + d, inner) for b, d in _inner_blocks(node)]
                elif isinstance(node, ast.Return):
                    if function:
                        function.returns.append(node)
                elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                    self.functions.append(Function(node))
                    pending.append((node.body, self.functions[-1], 0, 0))
                elif isinstance(node, ast.ClassDef):
                    self.class_lines.update(member.lineno for member in node.body)
                    pending.append((node.body, None, 0, 0))


def _inner_blocks(node: ast.stmt) -> Iterator[tuple[list[ast.stmt], int]]:
    """Each block of a compound statement, and whether it is indented further: an elif is not."""
    for name in ("body", "orelse", "finalbody"):
        if block := getattr(node, name, None):
            yield block, block[0].col_offset > node.col_offset
    for clause in getattr(node, "handlers", None) or getattr(node, "cases", ()):
        yield clause.body, 1


def falls_through(block: list[ast.stmt]) -> bool:
    """Whether running `block` plainly can reach its end. Loops and `match` get the benefit."""
    pending = [block]
    for statements in pending:
        last = statements[-1] if statements else None
        if any(type(node) is ast.Return for node in statements):
            continue
        if isinstance(last, ast.If):
            pending += [last.body, last.orelse]
        elif isinstance(last, ast.With):
            pending.append(last.body)
        elif isinstance(last, ast.Try):
            pending += [last.orelse or last.body, *(handler.body for handler in last.handlers)]
        elif not isinstance(last, ast.Raise | ast.While | ast.For | ast.Match | ast.Assert):
            return True
    return False
