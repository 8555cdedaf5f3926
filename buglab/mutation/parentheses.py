"""Give rewritten expressions the parentheses that they need, and no others."""

from typing import Any

import libcst as cst

from buglab.mutation.nodes import children, text
from buglab.mutation.scope import Program

_LOOSEST, _CONDITIONAL, _OR, _AND, _NOT, _COMPARISON, _BITS = range(7)
_SUM, _PRODUCT, _SIGN, _POWER, _AWAIT, _ATOM = range(10, 16)
_BINDING: dict[type[cst.CSTNode], int] = {
    **dict.fromkeys([cst.Lambda, cst.NamedExpr, cst.Yield], _LOOSEST),
    cst.IfExp: _CONDITIONAL,
    cst.Or: _OR,
    cst.And: _AND,
    cst.Not: _NOT,
    cst.Comparison: _COMPARISON,
    cst.BitOr: _BITS,
    cst.BitXor: _BITS + 1,
    cst.BitAnd: _BITS + 2,
    **dict.fromkeys([cst.LeftShift, cst.RightShift], _BITS + 3),
    **dict.fromkeys([cst.Add, cst.Subtract], _SUM),
    **dict.fromkeys([cst.Multiply, cst.Divide, cst.FloorDivide, cst.Modulo], _PRODUCT),
    cst.MatrixMultiply: _PRODUCT,
    **dict.fromkeys([cst.Minus, cst.Plus, cst.BitInvert], _SIGN),
    cst.Power: _POWER,
    cst.Await: _AWAIT,
}
_OPERATIONS = (cst.BinaryOperation, cst.BooleanOperation, cst.UnaryOperation)
_TAKE_BARE_TUPLES = (cst.BaseSmallStatement, cst.AssignTarget, cst.For, cst.Index, cst.Yield)


def _binding(node: cst.CSTNode) -> int:
    return _BINDING.get(type(node.operator if isinstance(node, _OPERATIONS) else node), _ATOM)


def _needed(parent: cst.CSTNode, field: str, child: cst.CSTNode) -> bool:
    if type(child) is cst.Tuple:
        return field != "target" and not isinstance(parent, _TAKE_BARE_TUPLES)
    if type(child) is cst.GeneratorExp:
        return type(parent) is not cst.Arg
    inner = _binding(child)
    if inner == _ATOM:
        return False
    outer = _binding(parent)
    match parent:
        case cst.BinaryOperation(operator=cst.Power()):
            return inner <= _POWER if field == "left" else inner < _SIGN
        case cst.BinaryOperation() if field == "right" and inner == outer:
            operators = {type(parent.operator), type(getattr(child, "operator", None))}
            return not (isinstance(parent.operator, cst.Add) or operators == {cst.Multiply})
        case cst.BinaryOperation() | cst.BooleanOperation() | cst.UnaryOperation():
            return inner < outer
        case cst.Comparison() | cst.ComparisonTarget() | cst.StarredElement():
            return inner < _BITS
        case cst.IfExp() | cst.CompFor() | cst.CompIf():
            return field != "orelse" and inner < _OR
    return isinstance(parent, cst.Attribute | cst.Subscript | cst.Call | cst.Await)


def _as_argument(argument: cst.Arg, *, alone: bool) -> cst.Arg:
    """A generator expression has parentheses of its own only beside other arguments."""
    value = argument.value
    if not isinstance(value, cst.GeneratorExp) or bool(value.lpar) != alone or argument.star:
        return argument
    left, right = ([], []) if alone else ([cst.LeftParen()], [cst.RightParen()])
    return argument.with_changes(value=value.with_changes(lpar=left, rpar=right))


class Parentheses:
    """Fits the parentheses of nodes that are new to one program."""

    def __init__(self, program: Program) -> None:
        self._original = program.scopes
        # Pairs that the author wrote only for the reader, with the kind of node around them.
        self._clarifying = {
            node.lpar[0]: type(scope.parent)
            for node, scope in program.scopes.items()
            if getattr(node, "lpar", None)
            and isinstance(node, cst.BaseExpression)
            and scope.parent
            and not _needed(scope.parent, scope.field, node)
        }

    def fitted(self, node: cst.CSTNode) -> cst.CSTNode:
        if node in self._original:
            return node
        changes: dict[str, Any] = {}
        for field, index, child in children(node):
            new = child if field in {"annotation", "returns"} else self.fitted(child)
            if isinstance(new, cst.BaseExpression):
                new = self._placed(node, field, new)
            if new is not child and index is None:
                changes[field] = new
            elif new is not child:
                changes.setdefault(field, list(getattr(node, field)))[index] = new
        if isinstance(node, cst.Call):
            arguments = changes.get("args", node.args)
            changes["args"] = [_as_argument(a, alone=len(arguments) == 1) for a in arguments]
        return node.with_changes(**changes) if changes else node

    def _placed(self, parent: cst.CSTNode, field: str, child: cst.BaseExpression) -> cst.CSTNode:
        if _needed(parent, field, child):
            return (
                child
                if child.lpar
                else child.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
            )
        if not child.lpar or isinstance(
            child, cst.Tuple | cst.GeneratorExp | cst.NamedExpr | cst.Yield
        ):
            return child
        home = self._clarifying.get(child.lpar[0])
        if home is type(parent) or "\n" in text(child):
            return child
        return child.with_changes(lpar=[], rpar=[])
