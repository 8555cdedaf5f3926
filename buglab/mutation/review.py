"""The base classes of the review environment's mutators, and their loader."""

import importlib.util
import inspect
import io
import re
import tokenize
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from buglab.lines import split_lines
from buglab.mutation.engine import mutants
from buglab.mutation.mutator import Mutator, N
from buglab.taxonomy import BugType, Category

_CODE = (tokenize.NAME, tokenize.NUMBER, tokenize.OP, tokenize.STRING)


class ReviewMutator(ABC):
    bug_type: ClassVar[BugType]
    examples: ClassVar[Mapping[str, Sequence[str]]]
    """Small programs, each with all of its mutants in order."""

    @property
    def name(self) -> str:
        return re.sub(r"\B(?=[A-Z])", "_", type(self).__name__).lower()

    @abstractmethod
    def mutate(self, code: str) -> Iterator[str]:
        """Yield `code` with one mistake in it. Freezing keeps those that it can show are real."""


class NodeMutator(Mutator[N], ReviewMutator):
    """Its mutants compile, and pass the engine's checks for telltales."""

    # Only the engine reads this. A review knows the bug by its `bug_type`.
    category = Category.LOGIC_ERROR

    def mutate(self, code: str) -> Iterator[str]:
        return (mutant.code for mutant in mutants(code, [self]))


@dataclass(frozen=True)
class Line:
    text: str
    tokens: Sequence[tokenize.TokenInfo]
    """Never none. Comments, docstrings and f-strings are left out."""

    def replacing(self, token: tokenize.TokenInfo, new: str) -> str:
        return self.text[: token.start[1]] + new + self.text[token.end[1] :]


class SyntaxMutator(ReviewMutator):
    """It edits the text of a line, since no syntax tree can hold the result."""

    bug_type = BugType.SYNTAX_ERROR

    @abstractmethod
    def variants(self, line: Line) -> Iterator[str]:
        """Yield what a person might have typed in place of `line.text`."""

    def mutate(self, code: str) -> Iterator[str]:
        lines = split_lines(code)
        for at, tokens in _tokens_by_line(code).items():
            for text in self.variants(Line(lines[at], tokens)):
                yield "".join([*lines[:at], text, *lines[at + 1 :]])


def _tokens_by_line(code: str) -> dict[int, list[tokenize.TokenInfo]]:
    found: dict[int, list[tokenize.TokenInfo]] = {}
    depth = 0
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        # From Python 3.12 an f-string comes in pieces, and what is valid inside it differs.
        kind = tokenize.tok_name[token.type]
        depth += (kind == "FSTRING_START") - (kind == "FSTRING_END")
        special = token.type == tokenize.STRING and re.match(
            r"(?i)r?f|\w*('''|\"\"\")", token.string
        )
        if token.type in _CODE and not depth and not special:
            found.setdefault(token.start[0] - 1, []).append(token)
    return found


def load_review_mutators(folder: Path) -> list[ReviewMutator]:
    """One instance of each public mutator in `folder/*.py`, sorted by name."""
    found: list[ReviewMutator] = []
    for path in folder.glob("*.py"):
        spec = importlib.util.spec_from_file_location(f"_review_mutators_{path.stem}", path)
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        for name, kind in inspect.getmembers(module, inspect.isclass):
            if kind.__module__ == spec.name and issubclass(kind, ReviewMutator) and name[0] != "_":
                found.append(kind())
    return sorted(found, key=lambda mutator: mutator.name)
