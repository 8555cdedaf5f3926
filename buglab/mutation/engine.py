"""Enumerate the mutants of a program."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import libcst as cst

from buglab.errors import ProgramError, RequestError
from buglab.lines import split_lines
from buglab.mutation.editing import Edit, Editor
from buglab.mutation.mutator import Mutator, Replacement
from buglab.mutation.scope import Program, Scope
from buglab.mutation.telltales import UNDEFINED, Survey, survey
from buglab.taxonomy import Category

_BOM = "\ufeff"
# A wrong base value is also a wrong number: the category that says more gets the mutant.
_CLAIMS = {Category.RECURSION_ERROR: 0, Category.LOGIC_ERROR: 2}


@dataclass(frozen=True)
class Mutant:
    """A program with one mistake in it."""

    mutator: str
    category: Category
    line: int
    """The 1-based line of the bug in `code`; for missing code, the line beside the hole."""
    code: str


def mutants(
    source: str, mutators: Sequence[Mutator[Any]], *, per_mutator: int | None = None
) -> list[Mutant]:
    """The distinct mutants of `source` that compile and bear no telltale, mutator by mutator.

    `per_mutator` keeps at most that many of each, taken from as many different sites as possible.
    A text that several mutators yield belongs to one of them, that of the narrowest category.
    """
    if per_mutator is not None and per_mutator < 0:
        raise RequestError(f"per_mutator must be 0 or more, not {per_mutator}")
    subject = _Subject(source)
    claims = sorted(enumerate(mutators), key=lambda pair: _CLAIMS.get(pair[1].category, 1))
    made = {index: subject.mutants(mutator, per_mutator) for index, mutator in claims}
    return [mutant for index in sorted(made) for mutant in made[index]]


def _rank(*key: object) -> bytes:
    return hashlib.blake2b(repr(key).encode(), digest_size=8).digest()


class _Subject:
    """One program, and the mutants made of it so far."""

    def __init__(self, source: str) -> None:
        self._bom = _BOM if source.startswith(_BOM) else ""
        source = source.removeprefix(_BOM)
        try:
            self._whole = survey(source)
            module = cst.parse_module(source)
        except (SyntaxError, ValueError, cst.ParserSyntaxError) as error:
            raise ProgramError(f"the program does not compile: {error}") from error
        self._padding = "" if source.endswith(("\n", "\r")) else module.default_newline
        self._lines = split_lines(source + self._padding)
        program = Program(module.with_changes(has_trailing_newline=True))
        self._editor = Editor(program)
        self._sites: dict[type[cst.CSTNode], list[tuple[int, Scope]]] = {}
        for number, scope in enumerate(program.scopes.values()):
            self._sites.setdefault(type(scope.node), []).append((number, scope))
        self._seen = {source + self._padding}
        self._surveys = {(0, len(self._lines)): self._whole}

    def mutants(self, mutator: Mutator[Any], limit: int | None) -> list[Mutant]:
        name = mutator.name
        sites = [
            site
            for kind, of_kind in self._sites.items()
            if issubclass(kind, mutator.node_types)
            for site in of_kind
        ]
        sites.sort(key=lambda site: _rank(name, site[0]))
        turns = deque(self._at_site(mutator, name, number, scope) for number, scope in sites)

        def in_turn() -> Iterator[tuple[tuple[int, int], Mutant]]:
            while turns:
                if found := next(site := turns.popleft(), None):
                    yield found
                    turns.append(site)

        return [mutant for _, mutant in sorted(islice(in_turn(), limit), key=lambda pair: pair[0])]

    def _at_site(
        self, mutator: Mutator[Any], name: str, number: int, scope: Scope
    ) -> Iterator[tuple[tuple[int, int], Mutant]]:
        try:
            variants = list(enumerate(mutator.variants(scope.node, scope)))
        except cst.CSTValidationError:
            return
        except Exception as error:
            line = self._editor.span(scope.node)[0] + 1
            cause = f"{type(error).__name__}: {error}"
            raise ProgramError(f"mutator {name} failed at line {line}: {cause}") from error
        for index, variant in sorted(variants, key=lambda pair: _rank(name, number, pair[0])):
            if not isinstance(variant, cst.CSTNode | cst.RemovalSentinel | cst.FlattenSentinel):
                raise ProgramError(f"mutator {name} yielded {variant!r}, which is no libcst node")
            if made := self._make(scope, variant, mutator.category):
                yield (number, index), Mutant(name, mutator.category, *made)

    def _make(
        self, scope: Scope, variant: Replacement, category: Category
    ) -> tuple[int, str] | None:
        try:
            edit = self._editor.edit(scope, variant)
        except cst.CSTValidationError:
            return None
        if edit is None:
            return None
        lines = [*self._lines[: edit.start], *split_lines(edit.text), *self._lines[edit.stop :]]
        code = "".join(lines)
        if code in self._seen:
            return None
        try:
            telltales = self._telltales(scope, edit)
        except SyntaxError:
            return None
        if category is Category.IMPORT_ERROR:
            telltales = [telltale for telltale in telltales if not telltale.startswith(UNDEFINED)]
        if telltales:
            return None
        self._seen.add(code)
        return _bug_line(self._lines, lines, edit.start), self._bom + code.removesuffix(
            self._padding
        )

    def _telltales(self, scope: Scope, edit: Edit) -> list[str]:
        """Compiling the whole program for each mutant would take most of the time."""
        start, stop, head = 0, len(self._lines), ""
        path = [place.node for place in scope.path][::-1]
        units = [(node, "") for node in path[1:2]]
        if (
            len(path) > 3
            and isinstance(path[1], cst.ClassDef)
            and isinstance(path[3], cst.FunctionDef)
        ):
            units.append((path[3], "class _:\n"))
        for node, wrapper in units:
            first, last = self._editor.span(node)
            if first <= edit.start and edit.stop <= last:
                start, stop, head = first, last, wrapper
        before = self._survey(head, start, stop)
        lines = [head, *self._lines[start : edit.start], edit.text, *self._lines[edit.stop : stop]]
        return self._whole.gained(before, survey("".join(lines)))

    def _survey(self, head: str, start: int, stop: int) -> Survey:
        if (start, stop) not in self._surveys:
            self._surveys[start, stop] = survey(head + "".join(self._lines[start:stop]))
        return self._surveys[start, stop]


def _bug_line(old: Sequence[str], new: Sequence[str], start: int) -> int:
    def code_from(lines: Sequence[str]) -> list[int]:
        return [i for i in range(start, len(lines)) if lines[i].strip()[:1] not in ("", "#")]

    was, now = code_from(old), code_from(new)
    pairs = zip(was, now, strict=False)
    kept = next((n for n, (a, b) in enumerate(pairs) if old[a] != new[b]), min(len(was), len(now)))
    if kept < len(now):
        ended_block = len(now) < len(was) and _depth(new[now[kept]]) < _depth(old[was[kept]])
        if not ended_block:
            return now[kept] + 1
    return now[kept - 1] + 1 if kept else max(start, 1)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
