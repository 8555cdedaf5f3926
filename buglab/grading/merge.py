"""Puts a reply that leaves out some functions into the buggy code."""

import ast
import builtins
import textwrap
from collections import defaultdict
from collections.abc import Sequence

from buglab.grading.extract import ReplyError, assigned_names, defined_functions
from buglab.lines import indent_of, reindented, span_of
from buglab.sandbox import Code

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
_DEFINITIONS = _FUNCTIONS | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom
_BUILT_INS = frozenset(vars(builtins))


def merge(buggy_code: str, functions: Sequence[str], reply: Code, lends: bool = False) -> Code:
    """The program to test. A reply that defines every function stands alone.

    With `lends` it does not, if it uses a name that only the buggy code binds.
    """
    whole = assigned_names(reply.tree).union(defined_functions(reply.tree)).issuperset(functions)
    if whole and not (lends and _borrows(reply, buggy_code)):
        return reply
    try:
        return Code(_Merger(Code(buggy_code), reply).text())
    except SyntaxError as error:
        raise ReplyError(f"The code does not fit into the program: {error.msg}") from None


def _names_bound(code: Code) -> set[str]:
    nodes = code.nodes
    names = {node.id for node in nodes[ast.Name] if type(node.ctx) is ast.Store}
    names |= {node.arg for node in nodes[ast.arg]}
    names |= {node.name for node in nodes[ast.FunctionDef] + nodes[ast.ClassDef]}
    return names | {
        _bound(n, a) for n in nodes[ast.Import] + nodes[ast.ImportFrom] for a in n.names
    }


def _borrows(reply: Code, buggy_code: str) -> bool:
    own = _names_bound(reply)
    unbound = {node.id for node in reply.nodes[ast.Name]} - own - _BUILT_INS
    offered = _names_bound(Code(buggy_code)) - own if unbound else set()
    return "*" in offered or not unbound.isdisjoint(offered)


def _name(node: ast.stmt) -> str | None:
    if isinstance(node, _DEFINITIONS):
        return node.name
    if isinstance(node, ast.Assign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        return target.id if isinstance(target, ast.Name) else None
    return None


def _bound(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    return alias.asname or (
        alias.name.partition(".")[0] if isinstance(node, ast.Import) else alias.name
    )


def _mentions(node: ast.stmt) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - _BUILT_INS


class _Merger:
    """Edits the buggy code's lines, so that whatever the reply leaves out keeps its text."""

    def __init__(self, program: Code, reply: Code) -> None:
        self.program, self.reply = program, reply
        self.program_lines = program.source.removesuffix("\n").split("\n")
        self.lines = [f"{line}\n" for line in self.program_lines]
        self.reply_lines = reply.source.split("\n")
        self.before: defaultdict[int, list[str]] = defaultdict(list)
        self.replaced: set[ast.stmt] = set()

    def text(self) -> str:
        head = self._merge_imports()
        own = {_name(node): node for node in self.program.tree.body if _name(node)}
        waiting: list[ast.stmt] = []
        tail: list[ast.stmt] = []
        used_by_tail: set[str] = set()
        for node in self.reply.tree.body:
            name = _name(node)
            if isinstance(node, _IMPORTS):
                continue
            if name in own:
                # New definitions go just before the old one that they preceded in the reply.
                self.before[span_of(own[name]).start] += map(self._paragraph, waiting)
                waiting = []
                self._replace(own[name], node)
            elif method := self._method_for(node):
                self._replace(method, node)
            elif isinstance(node, _DEFINITIONS) or (
                name and not (used_by_tail and used_by_tail & _mentions(node))
            ):
                waiting.append(node)
            else:
                # It may call any function, so it runs last, as does what builds on it.
                tail.append(node)
                used_by_tail |= _mentions(node)
        body = ["".join(self.before[index]) + line for index, line in enumerate(self.lines)]
        left = sorted(waiting + tail, key=lambda node: (node.lineno, node.col_offset))
        rest = "".join(map(self._paragraph, left))
        return head + "".join(body) + (f"\n\n{rest.rstrip()}\n" if rest else "")

    def _method_for(self, node: ast.stmt) -> ast.stmt | None:
        """The program's method that `node` stands for, if it is one written without its class."""
        if not (isinstance(node, _FUNCTIONS) and _takes_self(node)):
            return None
        owners = {
            owner.name: member
            for owner in self.program.tree.body
            if isinstance(owner, ast.ClassDef)
            for member in owner.body
            if isinstance(member, _FUNCTIONS) and member.name == node.name
        }
        if len(owners) > 1:
            raise ReplyError(
                f"{node.name} is a method of {' and '.join(owners)}: write it inside its class."
            )
        return next(iter(owners.values()), None)

    def _merge_imports(self) -> str:
        """Drop the imports that the reply binds anew, and return the reply's own."""
        theirs = [node for node in self.reply.tree.body if isinstance(node, _IMPORTS)]
        rebound = {_bound(node, alias) for node in theirs for alias in node.names} - {"*"}
        rebound |= {name for node in self.reply.tree.body if (name := _name(node))}
        imports = [ast.unparse(node) for node in theirs]
        for node in self.program.tree.body:
            if isinstance(node, _IMPORTS):
                kept = [alias for alias in node.names if _bound(node, alias) not in rebound]
                future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
                if len(kept) < len(node.names) or future:
                    node.names = kept
                    self._set_text(node, "")
                    imports += [ast.unparse(node)] if kept else []
        imports.sort(key=lambda line: not line.startswith("from __future__"))
        return "".join(f"{line}\n" for line in imports)

    def _replace(self, old: ast.stmt, new: ast.stmt) -> None:
        if isinstance(old, ast.ClassDef) and isinstance(new, ast.ClassDef) and _omits(old, new):
            members = {_name(member): member for member in old.body}
            for member in new.body:
                if _name(member) is None:
                    continue
                if _name(member) in members:
                    self._replace(members[_name(member)], member)
                else:
                    self.lines[span_of(old).stop - 1] += "\n" + self._source(member, old.body[0])
        elif old in self.replaced:
            self.lines[span_of(old).start] += self._source(new, old)
        else:
            self.replaced.add(old)
            self._set_text(old, self._source(new, old))

    def _set_text(self, node: ast.stmt, text: str) -> None:
        span = span_of(node)
        start, end = span.start, span.stop
        # What was added after the node's last line stays.
        added = self.lines[end - 1].partition("\n")[2]
        self.lines[start:end] = [""] * (end - start)
        self.lines[start] = text
        self.lines[end - 1] += added

    def _paragraph(self, node: ast.stmt) -> str:
        return self._source(node) + "\n\n"

    def _source(self, node: ast.stmt, like: ast.stmt | None = None) -> str:
        """A statement of the reply as it was written, but indented `like` one of the program."""
        indent = indent_of(self.program_lines[like.lineno - 1]) if like else ""
        first, last = self.reply_lines[node.lineno - 1], self.reply_lines[span_of(node).stop - 1]
        followed = last.encode(errors="replace")[node.end_col_offset :].strip().startswith(b";")
        if len(indent_of(first)) == node.col_offset and not followed:
            return "\n".join(reindented(self.reply_lines, node, indent)) + "\n"
        try:
            return textwrap.indent(ast.unparse(node), indent) + "\n"
        except (RecursionError, ValueError):
            raise ReplyError("The code does not fit into the program.") from None


def _takes_self(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return [argument.arg for argument in node.args.args[:1]] in (["self"], ["cls"])


def _omits(old: ast.ClassDef, new: ast.ClassDef) -> bool:
    given = {_name(member) for member in new.body}
    return any(isinstance(member, _FUNCTIONS) and member.name not in given for member in old.body)
