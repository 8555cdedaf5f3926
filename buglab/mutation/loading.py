"""Load the mutators that a folder of Python files defines."""

import hashlib
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from buglab.errors import ProgramError
from buglab.mutation.engine import mutants
from buglab.mutation.mutator import Mutator
from buglab.taxonomy import Category


def load_mutators(folder: Path) -> list[Mutator[Any]]:
    """One instance of each mutator in `folder/*.py`, sorted by name.

    A class whose name starts with an underscore is a shared base, and is left out.
    """
    if not folder.is_dir():
        raise ProgramError(f"{folder}: no such folder of mutators")
    found: dict[str, tuple[Mutator[Any], Path]] = {}
    for path in sorted(folder.glob("*.[pP][yY]")):
        if path.suffix != ".py":
            raise ProgramError(f"{path}: the name of a mutator file must end in a lower-case .py")
        for mutator in _defined_in(path):
            if mutator.name in found:
                other = found[mutator.name][1]
                raise ProgramError(f"{path}: the name {mutator.name} is already taken in {other}")
            found[mutator.name] = mutator, path
    if not found:
        raise ProgramError(f"{folder}: no .py file in it defines a subclass of Mutator")
    return [found[name][0] for name in sorted(found)]


def check_examples(mutator: Mutator[Any]) -> None:
    """Raise unless each example gives exactly the mutants that it lists."""
    for code, listed in mutator.examples.items():
        example = f"mutator {mutator.name}: the example {code!r}"
        try:
            made = [mutant.code for mutant in mutants(code, [mutator])]
        except ProgramError as error:
            raise ProgramError(f"{example}: {error}") from error
        if made != list(listed):
            raise ProgramError(f"{example} lists {list(listed)!r}, but its mutants are {made!r}")


def _defined_in(path: Path) -> list[Mutator[Any]]:
    module = ModuleType(f"_mutators_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]}")
    module.__file__ = str(path)
    # Dataclasses look their module up by name.
    sys.modules[module.__name__] = module
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        classes = dict.fromkeys(filter(inspect.isclass, vars(module).values()))
        mutators = [
            cls()
            for cls in classes
            if issubclass(cls, Mutator)
            and cls.__module__ == module.__name__
            and not cls.__name__.startswith("_")
        ]
    except (Exception, SystemExit) as error:
        raise ProgramError(f"{path}: {type(error).__name__}: {error}") from error
    for mutator in mutators:
        if lack := _lack(mutator):
            raise ProgramError(f"{path}: {type(mutator).__name__} needs {lack}")
    return mutators


def _lack(mutator: Mutator[Any]) -> str | None:
    examples = getattr(mutator, "examples", None)
    if not isinstance(getattr(mutator, "category", None), Category):
        return f"a `category`, one of {', '.join(f'Category.{c.name}' for c in Category)}"
    if not (
        isinstance(examples, dict)
        and all(isinstance(before, str) for before in examples)
        and all(isinstance(after, list | tuple) for after in examples.values())
        and any(examples.values())
    ):
        return "`examples`: a dict from code to the list of its mutants, with at least one mutant"
    if type(mutator.weight) is not int or not 1 <= mutator.weight <= 5:
        return "a `weight` from 1 to 5"
    if not mutator.node_types:
        return "a node type, as in `Mutator[cst.Call]`"
    if not mutator.description:
        return "a docstring that describes the mistake"
    return None
