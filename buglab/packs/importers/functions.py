"""Reads an ordinary Python file as programs: one for each of its top-level functions."""

import ast
import re
from collections import defaultdict
from contextlib import suppress

from buglab.errors import ProgramError
from buglab.packs.importers.imported import Imported
from buglab.packs.importers.purity import impurity
from buglab.packs.importers.recording import examples_in
from buglab.packs.importers.slicing import Module, global_names

_MAX_DESCRIPTION_CHARS = 300


class PythonFile:
    def __init__(self, source: str, stem: str) -> None:
        self.module, self.stem = Module(source), stem
        self._docstrings: defaultdict[str, list[str]] = defaultdict(list)
        own = "|".join(self.module.definitions)
        qualified = re.compile(rf"(?<![\w.]){re.escape(stem)}\.(?=(?:{own})\()")
        for node in (*self.module.definitions.values(), self.module.tree):
            # Examples may call `module.function`, but a slice is no module of that name.
            docstring = re.sub(qualified, "", ast.get_docstring(node) or "")
            sources = "".join(example.source for example in examples_in(docstring))
            for name in set(re.findall(r"\w+", sources)):
                self._docstrings[name].append(docstring)

    def program(self, name: str) -> Imported:
        """The definition `name` with what it needs. A ProgramError says why it is unfit."""
        node = self.module.definitions[name]
        if not isinstance(node, ast.FunctionDef):
            kind = "a class" if isinstance(node, ast.ClassDef) else "async"
            raise ProgramError(f"not a plain function: it is {kind}")
        code = self.module.slice([name]).code
        if reason := impurity(code):
            raise ProgramError(reason)
        summary = " ".join((ast.get_docstring(node) or "").split("\n\n")[0].split(">>>")[0].split())
        return Imported(
            name=f"{self.stem}.{name}",
            domain=self.stem,
            title=name,
            description=summary[:_MAX_DESCRIPTION_CHARS] or "Make it behave as its tests show.",
            code=code,
            entry_point=name,
            docstrings=tuple(self._docstrings[name]),
            doctest_code=self._doctest_code(name),
        )

    def _doctest_code(self, name: str) -> str:
        used = {name}
        for docstring in self._docstrings[name]:
            for example in examples_in(docstring):
                with suppress(ProgramError):
                    used |= global_names(example.source)
        code = self.module.slice(used).code if len(used) > 1 else ""
        return "" if impurity(code, may_print=True) else code
