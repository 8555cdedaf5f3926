"""Queries that take a value into their text, where it should be bound as a parameter."""

from abc import abstractmethod
from collections.abc import Iterator

import libcst as cst

from buglab.mutation import Scope
from buglab.mutation.nodes import callee, text
from buglab.mutation.review import NodeMutator
from buglab.taxonomy import BugType

LOOKUP = 'db.execute("SELECT a FROM t WHERE b = ?", (name,))'


class _Embedding(NodeMutator[cst.Call]):
    bug_type = BugType.SQL_INJECTION

    @abstractmethod
    def query(self, before: str, name: str, after: str) -> str | None:
        """From the source of a string literal, cut at a `?`, to an expression with `name` there."""

    def variants(self, node: cst.Call, scope: Scope) -> Iterator[cst.Call]:
        match [argument.value for argument in node.args]:
            case [cst.SimpleString() | cst.FormattedString() as literal, cst.Tuple() as bound]:
                pieces = text(literal).split("?")
                given = [text(element.value) for element in bound.elements]
            case _:
                return
        if callee(node) != "execute" or len(pieces) != len(given) + 1 or pieces[-1][-1] != '"':
            return
        for at, name in enumerate(given):
            query = self.query("?".join(pieces[: at + 1]), name, "?".join(pieces[at + 1 :]))
            if query and name.isidentifier():
                rest = given[:at] + given[at + 1 :]
                values = [query, f"({', '.join(rest)}{',' * (len(rest) == 1)})"][: 1 + bool(rest)]
                # The last argument holds the line break before the closing bracket.
                kept = zip(node.args[-len(values) :], values, strict=True)
                yield node.with_changes(
                    args=[old.with_changes(value=cst.parse_expression(new)) for old, new in kept]
                )


class InterpolatedQuery(_Embedding):
    """A value is put into the query by an f-string."""

    examples = {
        LOOKUP: ["db.execute(f\"SELECT a FROM t WHERE b = '{name}'\")"],
        'db.execute(f"UPDATE {T} SET a = ? WHERE b = ?", (x, y))': [
            "db.execute(f\"UPDATE {T} SET a = '{x}' WHERE b = ?\", (y,))",
            "db.execute(f\"UPDATE {T} SET a = ? WHERE b = '{y}'\", (x,))",
        ],
    }

    def query(self, before: str, name: str, after: str) -> str:
        return f"f{before.removeprefix('f')}'{{{name}}}'{after}"


class ConcatenatedQuery(_Embedding):
    """A value is joined to the query with `+`."""

    examples = {LOOKUP: ['db.execute("SELECT a FROM t WHERE b = \'" + name + "\'")']}

    def query(self, before: str, name: str, after: str) -> str | None:
        return None if before[0] == "f" else f"{before}'\" + {name} + \"'{after}"


class PercentQuery(_Embedding):
    """A value is put into the query with `%`."""

    examples = {LOOKUP: ["db.execute(\"SELECT a FROM t WHERE b = '%s'\" % name)"]}

    def query(self, before: str, name: str, after: str) -> str | None:
        return None if before[0] == "f" else f"{before}'%s'{after} % {name}"
