"""Turn the replacement of one node into new text for a few lines of the source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import libcst as cst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider

from buglab.mutation.mutator import Replacement
from buglab.mutation.nodes import is_docstring, text
from buglab.mutation.parentheses import Parentheses
from buglab.mutation.scope import Program, Scope

_BLOCKS = (cst.IndentedBlock, cst.Module)


@dataclass(frozen=True)
class Edit:
    """Lines `start` to `stop`, counted as in a slice, become `text`."""

    start: int
    stop: int
    text: str


class Editor:
    """Writes the edits of one program, whose source ends with a line break."""

    def __init__(self, program: Program) -> None:
        self._module = program.module
        self._parentheses = Parentheses(program)
        wrapper = MetadataWrapper(program.module, unsafe_skip_copy=True)
        self._positions = wrapper.resolve(WhitespaceInclusivePositionProvider)

    def span(self, statement: cst.CSTNode) -> tuple[int, int]:
        """The lines of a statement, with the comments and blank lines before it."""
        position = self._positions[statement]
        return position.start.line - 1, position.end.line - 1

    def edit(self, scope: Scope, replacement: Replacement) -> Edit | None:
        """None if the replacement leaves a hole where Python needs code."""
        if isinstance(scope.node, _BLOCKS):
            if not isinstance(replacement, _BLOCKS):
                return None
            return self._block_edit(scope, [self._parentheses.fitted(s) for s in replacement.body])
        if isinstance(replacement, cst.RemovalSentinel):
            new: list[cst.CSTNode] = []
        elif isinstance(replacement, cst.FlattenSentinel):
            new = list(replacement.nodes)
        else:
            new = [_wrapped_like(scope.node, replacement)]
        while scope.outer and not isinstance(parent := scope.outer.node, _BLOCKS):
            if scope.index is not None:
                old = getattr(parent, scope.field)
                value: Any = [*old[: scope.index], *new, *old[scope.index + 1 :]]
            elif len(new) == 1 or (not new and scope.field in {"orelse", "finalbody"}):
                value = new[0] if new else None
            else:
                return None
            if not value and isinstance(parent, cst.SimpleStatementSuite):
                return None
            emptied = not value and isinstance(parent, cst.SimpleStatementLine)
            new = [] if emptied else [parent.with_changes(**{scope.field: value})]
            scope = scope.outer
        assert scope.outer and scope.index is not None
        body = list(getattr(scope.outer.node, scope.field))
        body[scope.index : scope.index + 1] = map(self._parentheses.fitted, new)
        return self._block_edit(scope.outer, body)

    def _block_edit(self, block: Scope, new: Sequence[Any]) -> Edit | None:
        assert isinstance(block.node, _BLOCKS)
        old = block.node.body
        if not new or not old:
            return None
        start, kept, shorter = 0, 0, min(len(old), len(new))
        while start < shorter - 1 and old[start] is new[start]:
            start += 1
        while kept < shorter - start - 1 and old[-1 - kept] is new[-1 - kept]:
            kept += 1
        before, after = old[start : len(old) - kept], list(new[start : len(new) - kept])
        opens = start == 0 or (block.outer is not None and is_docstring(old[start - 1]))
        if len(before) == len(after):
            after = [_spaced(a, _gap(b)) for a, b in zip(after, before, strict=True)]
        elif opens or len(_gap(before[0])) > len(_gap(after[0])):
            after[0] = _spaced(after[0], _gap(before[0]))
        return Edit(self.span(before[0])[0], self.span(before[-1])[1], self._code(block, after))

    def _code(self, block: Scope, statements: Sequence[Any]) -> str:
        blocks = [scope.node for scope in block.path if isinstance(scope.node, cst.IndentedBlock)]
        indent = "".join(b.indent or self._module.default_indent for b in reversed(blocks))
        indent += self._module.default_indent * sum(isinstance(p, cst.Match) for p in block.parents)
        if not indent:
            return "".join(map(self._module.code_for_node, statements))
        code = self._module.code_for_node(cst.IndentedBlock(statements, indent=indent))
        return code.removeprefix(self._module.default_newline)


def _wrapped_like(old: cst.CSTNode, new: cst.CSTNode) -> cst.CSTNode:
    """Hand the parentheses that let `old` span lines on to `new`, if that spans lines too."""
    if (
        isinstance(old, cst.BaseExpression)
        and isinstance(new, cst.BooleanOperation | cst.BinaryOperation | cst.IfExp | cst.Comparison)
        and old.lpar
        and not new.lpar
        and "\n" in text(new)
    ):
        return new.with_changes(lpar=old.lpar, rpar=old.rpar)
    return new


def _gap(statement: Any) -> Sequence[cst.EmptyLine]:
    """The blank lines before a statement and its comments."""
    lines: Sequence[cst.EmptyLine] = statement.leading_lines
    return lines[: next((i for i, line in enumerate(lines) if line.comment), len(lines))]


def _spaced(statement: Any, gap: Sequence[cst.EmptyLine]) -> Any:
    own = len(_gap(statement))
    if own == len(gap):
        return statement
    return statement.with_changes(leading_lines=[*gap, *statement.leading_lines[own:]])
