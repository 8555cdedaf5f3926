"""What a mutator can learn about the place of a node."""

import libcst as cst
import pytest

from buglab.mutation.inference import Type
from buglab.mutation.nodes import callee, dotted
from buglab.mutation.scope import Program

SOURCE = """\
Pair = tuple[str, int]
LIMIT = 3

class Stack:
    def __init__(self, name: str) -> None:
        self.name = name
        self.items: list[Pair] = []

    def pop(self) -> Pair:
        return self.items.pop()

def even(n: int) -> bool:
    return n == 0 or odd(n - 1)

def odd(n: int) -> bool:
    return n != 0 and even(n - 1)

def f(stack: Stack, prices: dict[str, float] | None):
    if prices:
        maybe = 1
    for index, (word, count) in enumerate(stack.items):
        sizes = [HERE for letter in word]
        later = even(count)
"""
PROGRAM = Program(cst.parse_module(SOURCE))
[HERE] = [scope for node, scope in PROGRAM.scopes.items() if dotted(node) == "HERE"]


def test_names_are_those_surely_bound_at_the_node():
    assert list(HERE.names) == ["LIMIT", "stack", "prices", "index", "word", "count", "letter"]


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("letter", "str"),
        ("index + count", "int"),
        ("count / 2", "float"),
        ("prices[word]", "float"),
        ("stack.name", "str"),
        ("stack.items[0][1]", "int"),
        ("odd(count)", "bool"),
        ("mystery(count)", ""),
    ],
)
def test_types_follow_from_annotations(expression, name):
    assert HERE.type_of(cst.parse_expression(expression)) == Type(name)


def test_mutual_calls_recurse_and_a_namesake_method_does_not():
    found = {f.name.value: list(map(callee, calls)) for f, calls in PROGRAM.recursive_calls.items()}
    assert found == {"even": ["odd"], "odd": ["even"], "f": []}
