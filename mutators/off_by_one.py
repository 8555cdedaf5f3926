"""Counts, bounds and positions that miss by one."""

from collections.abc import Iterator

import libcst as cst

from buglab.mutation import Mutator, Scope
from buglab.mutation.nodes import callee, dotted, integer, number, offset, shifted, without
from buglab.taxonomy import Category


def neighbours(node: cst.BaseExpression) -> Iterator[cst.BaseExpression]:
    """One more and one less, except for `n + 2` in place of `n + 1`, which nobody slips into."""
    amount = offset(node)[1]
    for step in 1, -1:
        if amount != step:
            yield shifted(node, step)


def is_position(scope: Scope) -> bool:
    """Whether the node is an index, or a bound of a slice or a range, which have own mutators."""
    if isinstance(scope.parent, cst.Arg) and scope.outer:
        return callee(scope.outer.parent) in {"range", "enumerate"}
    return isinstance(scope.parent, cst.Index | cst.Slice)


class ConstantOffByOne(Mutator[cst.Integer | cst.UnaryOperation]):
    """A number is one too high or too low."""

    category = Category.OFF_BY_ONE
    weight = 4
    examples = {"n = 0": ["n = 1", "n = -1"], "a > 5": ["a > 6", "a > 4"], "a * 3600": []}

    def variants(self, node: cst.BaseExpression, scope: Scope) -> Iterator[cst.CSTNode]:
        value = integer(node)
        if value is None or is_position(scope) or integer(scope.parent) is not None:
            return
        if abs(value) <= 31 or isinstance(scope.parent, cst.Comparison | cst.ComparisonTarget):
            yield from neighbours(node)


class RangeOffByOne(Mutator[cst.Call]):
    """A range starts or stops one step early or late."""

    category = Category.OFF_BY_ONE
    weight = 5
    examples = {
        "range(n)": ["range(1, n)", "range(n + 1)", "range(n - 1)"],
        "range(1, n + 1)": ["range(2, n + 1)", "range(n + 1)", "range(1, n)", "range(n)"],
    }

    def variants(self, node: cst.Call, scope: Scope) -> Iterator[cst.CSTNode]:
        if dotted(node.func) != "range" or any(argument.star for argument in node.args):
            return
        arguments = list(node.args)
        if len(arguments) == 1:
            yield node.with_changes(args=[cst.Arg(number(1)), *arguments])
        for index, argument in enumerate(arguments[:2]):
            for bound in neighbours(argument.value):
                new = [
                    *arguments[:index],
                    argument.with_changes(value=bound),
                    *arguments[index + 1 :],
                ]
                from_zero = len(new) == 2 and index == 0 and integer(bound) == 0
                yield node.with_changes(args=new[1:] if from_zero else new)
        if len(arguments) == 2 and integer(arguments[0].value) == 1:
            stop, amount = offset(arguments[1].value)
            if amount == 1:
                yield node.with_changes(args=[arguments[1].with_changes(value=stop)])


class SliceOffByOne(Mutator[cst.Slice]):
    """A slice takes one item too many or too few."""

    category = Category.OFF_BY_ONE
    weight = 4
    examples = {
        "a[:n]": ["a[: n + 1]", "a[: n - 1]"],
        "a[1 : n + 1]": ["a[2 : n + 1]", "a[: n + 1]", "a[1:n]"],
    }

    def variants(self, node: cst.Slice, scope: Scope) -> Iterator[cst.CSTNode]:
        for side, bound in ("lower", node.lower), ("upper", node.upper):
            for other in neighbours(bound) if bound else ():
                new = node.with_changes(**{side: None if integer(other) == 0 else other})
                if new.lower or new.upper:
                    yield spaced(new)


def spaced(node: cst.Slice) -> cst.Slice:
    """Space the colon as formatters do, lest the changed slice stand out."""

    def is_simple(bound: cst.BaseExpression | None) -> bool:
        if isinstance(bound, cst.UnaryOperation):
            bound = bound.expression
        return bound is None or isinstance(bound, cst.Name | cst.Integer)

    space = "" if is_simple(node.lower) and is_simple(node.upper) else " "
    before, after = (cst.SimpleWhitespace(space if b else "") for b in (node.lower, node.upper))
    return node.with_changes(first_colon=cst.Colon(before, after))


class IndexOffByOne(Mutator[cst.Subscript]):
    """An index points at the neighbour of the right item."""

    category = Category.OFF_BY_ONE
    weight = 4
    examples = {"a[i - 1]": ["a[i]"], "a[0]": ["a[1]", "a[-1]"], "a['k']": [], "a[key]": []}

    def variants(self, node: cst.Subscript, scope: Scope) -> Iterator[cst.CSTNode]:
        element = node.slice[0]
        index, owner = element.slice, scope.type_of(node.value)
        if len(node.slice) > 1 or not isinstance(index, cst.Index) or owner.is_mapping:
            return
        kind = scope.type_of(index.value).name
        if kind == "int" or (not kind and owner.name in {"list", "str"}):
            for other in neighbours(index.value):
                yield node.with_changes(slice=[element.with_changes(slice=cst.Index(other))])


class WrongEnumerateStart(Mutator[cst.Call]):
    """Items are numbered from 0 instead of 1, or the reverse."""

    category = Category.OFF_BY_ONE
    weight = 3
    examples = {"enumerate(a)": ["enumerate(a, 1)"], "enumerate(a, start=1)": ["enumerate(a)"]}

    def variants(self, node: cst.Call, scope: Scope) -> Iterator[cst.CSTNode]:
        if dotted(node.func) == "enumerate" and len(node.args) == 2:
            yield node.with_changes(args=without(node.args, 1))
        elif dotted(node.func) == "enumerate":
            yield node.with_changes(args=[*node.args, cst.Arg(number(1))])


class DroppedOne(Mutator[cst.BinaryOperation]):
    """A `+ 1` or `- 1` was forgotten."""

    category = Category.OFF_BY_ONE
    weight = 5
    examples = {"(high - low + 1) * 2": ["(high - low) * 2"], "(n - 1) * 2": ["n * 2"], "n + 2": []}

    def variants(self, node: cst.BinaryOperation, scope: Scope) -> Iterator[cst.CSTNode]:
        base, amount = offset(node)
        if abs(amount) == 1 and not is_position(scope):
            yield base


class ExtraOne(Mutator[cst.Call | cst.BinaryOperation | cst.Name]):
    """A length, a distance or a position is corrected by one where it was already right."""

    category = Category.OFF_BY_ONE
    weight = 3
    examples = {"n = len(a)": ["n = len(a) + 1", "n = len(a) - 1"], "n = len(a) - 1": []}

    def variants(self, node: cst.BaseExpression, scope: Scope) -> Iterator[cst.CSTNode]:
        parent = scope.parent
        if is_position(scope) or scope.is_target or scope.is_condition or offset(node)[1]:
            return
        if isinstance(node, cst.Call):
            fits = callee(node) in {"len", "index", "find", "count", "bisect_left", "bisect_right"}
        elif isinstance(node, cst.BinaryOperation):
            fits = isinstance(node.operator, cst.Subtract | cst.FloorDivide)
        else:
            fits = isinstance(parent, cst.Assign | cst.Return)
        if (
            isinstance(parent, cst.Comparison)
            and integer(parent.comparisons[0].comparator) is not None
        ):
            return
        if (
            fits
            and not isinstance(parent, cst.BinaryOperation)
            and scope.type_of(node).name == "int"
        ):
            yield from neighbours(node)
