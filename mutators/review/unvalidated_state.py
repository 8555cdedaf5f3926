"""Methods that act without making sure that the object's state allows it."""

from collections.abc import Iterator

import libcst as cst

from buglab.mutation import Scope
from buglab.mutation.mutator import Replacement
from buglab.mutation.nodes import lone, mentions
from buglab.mutation.review import NodeMutator
from buglab.taxonomy import BugType


def is_refusal(node: cst.If) -> bool:
    return node.orelse is None and isinstance(lone(node.body), cst.Raise)


def reads_state(test: cst.BaseExpression, scope: Scope) -> bool:
    """Whether the test looks beyond the method's arguments and the module's constants."""
    given = {p.name.value for p in scope.function.params.params[1:]} if scope.function else set()
    return any(name.islower() for name in mentions(test) - given)


def alternatives(test: cst.BaseExpression) -> list[cst.BaseExpression]:
    if isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.Or):
        return [*alternatives(test.left), test.right]
    return [test]


class MissingStateCheck(NodeMutator[cst.If]):
    """The check that refuses a call in the wrong state was left out."""

    bug_type = BugType.UNVALIDATED_STATE
    examples = {
        "def pay(self):\n    if self.paid:\n        raise ValueError\n    self.send()\n": [
            "def pay(self):\n    self.send()\n"
        ],
        "def pay(self, n):\n    if n < 0:\n        raise ValueError\n    self.send(n)\n": [],
    }

    def variants(self, node: cst.If, scope: Scope) -> Iterator[Replacement]:
        if is_refusal(node) and reads_state(node.test, scope):
            yield cst.RemoveFromParent()


class PartialStateCheck(NodeMutator[cst.If]):
    """A check overlooks one of the states in which it must refuse."""

    bug_type = BugType.UNVALIDATED_STATE
    examples = {
        "def pay(self, n):\n    if n < 0 or self.off:\n        raise ValueError\n    self.go()\n": [
            "def pay(self, n):\n    if n < 0:\n        raise ValueError\n    self.go()\n"
        ]
    }

    def variants(self, node: cst.If, scope: Scope) -> Iterator[Replacement]:
        parts = alternatives(node.test) if is_refusal(node) else []
        for part in parts if len(parts) > 1 else ():
            if reads_state(part, scope):
                test, *others = (other for other in parts if other is not part)
                for other in others:
                    test = cst.BooleanOperation(test, cst.Or(), other)
                yield node.with_changes(test=test)
