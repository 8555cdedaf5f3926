"""Slips of the hand, and habits from other languages, that stop a file from parsing."""

import tokenize
from collections.abc import Iterator, Mapping
from typing import ClassVar

from buglab.mutation.review import Line, SyntaxMutator


class _Swap(SyntaxMutator):
    swaps: ClassVar[Mapping[str, str]]

    def variants(self, line: Line) -> Iterator[str]:
        for token in line.tokens:
            if token.string in self.swaps:
                yield line.replacing(token, self.swaps[token.string])


class _LastBracket(SyntaxMutator):
    """Changes the last closing bracket of a line on which all brackets pair up."""

    swaps: ClassVar[Mapping[str, str]]

    def variants(self, line: Line) -> Iterator[str]:
        closing = [token for token in line.tokens if token.string in (")", "]", "}")]
        if closing and len(closing) == sum(t.string in ("(", "[", "{") for t in line.tokens):
            yield line.replacing(closing[-1], self.swaps[closing[-1].string])


class MissingColon(SyntaxMutator):
    """The colon that opens a block was forgotten."""

    examples = {"if a:\n    b = c[1:]\n": ["if a\n    b = c[1:]\n"]}

    def variants(self, line: Line) -> Iterator[str]:
        if line.tokens[-1].string == ":":
            yield line.replacing(line.tokens[-1], "")


class UnclosedBracket(_LastBracket):
    """A bracket is never closed."""

    swaps = {")": "", "]": "", "}": ""}
    examples = {"f(a[0])\n": ["f(a[0]\n"], "f(\n    a\n)\n": []}


class ExtraBracket(_LastBracket):
    """A bracket is closed twice."""

    swaps = {")": "))", "]": "]]", "}": "}}"}
    examples = {"f(g(a))\n": ["f(g(a)))\n"]}


class MismatchedBracket(_LastBracket):
    """A bracket is closed by one of another kind."""

    swaps = {")": "]", "]": ")", "}": "]"}
    examples = {"a = b[0]\n": ["a = b[0)\n"]}


class UnclosedString(SyntaxMutator):
    """A string lacks its closing quote."""

    examples = {'f("no")\n': ['f("no)\n'], '"""A docstring."""\n': [], "f'{a[\"b\"]}'\n": []}

    def variants(self, line: Line) -> Iterator[str]:
        for token in line.tokens:
            if token.type == tokenize.STRING:
                yield line.replacing(token, token.string[:-1])


class MissingComma(_Swap):
    """The comma between two items was forgotten."""

    swaps = {",": ""}
    examples = {"f(a, b)\n": ["f(a b)\n"]}


class MisspeltKeyword(_Swap):
    """A keyword is mistyped."""

    swaps = {
        "class": "calss",
        "def": "dfe",
        "elif": "else if",
        "else": "esle",
        "except": "exept",
        "for": "fro",
        "import": "improt",
        "lambda": "lamda",
        "raise": "riase",
        "return": "retrun",
        "while": "whlie",
        "yield": "yeild",
    }
    examples = {"import math\n": ["improt math\n"]}


class AssignmentForComparison(_Swap):
    """A test has `=` where it needs `==`."""

    swaps = {"==": "="}
    examples = {"assert a == 1\n": ["assert a = 1\n"]}


class ForeignOperator(_Swap):
    """An operator is spelt as Python does not spell it."""

    swaps = {"and": "&&", "or": "||", ">=": "=>", "<=": "=<", "!=": "!==", "->": "=>"}
    examples = {"a >= 1 and b\n": ["a => 1 and b\n", "a >= 1 && b\n"]}


class StrayIndent(SyntaxMutator):
    """A line inside a block is out of step with its neighbours."""

    examples = {"if a:\n    b\n": ["if a:\n      b\n", "if a:\n  b\n"]}

    def variants(self, line: Line) -> Iterator[str]:
        # A suggested fix inherits its line's indentation, so it could not return to the margin.
        if line.text.startswith("    "):
            yield f"  {line.text}"
            yield line.text[2:]
