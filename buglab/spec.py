"""What a seed program declares about itself. docs/programs.md is the guide."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from buglab.errors import ProgramError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Example = tuple[tuple[Any, ...], Any]
"""The arguments, and the answer written out. An exception class means that it is raised."""


def _require(owner: object, name: str, fits: Callable[[Any], bool], wanted: str) -> None:
    if not fits(value := getattr(owner, name)):
        raise ProgramError(f"`{name}` is {reprlib.repr(value)}: give {wanted}")


def _instance_of(*kinds: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, kinds)


def _list_of(fits: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list | tuple) and all(map(fits, value))


def _dict_of(key: Callable[[Any], bool], item: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: (
        isinstance(value, Mapping) and all(key(k) and item(v) for k, v in value.items())
    )


def _is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


_is_text = _instance_of(str)


def _check_examples(owner: Spec | Variant) -> None:
    _require(owner, "examples", _list_of(_is_pair), "a list of (arguments, answer) pairs")
    for arguments, answer in owner.examples:
        if not isinstance(arguments, tuple):
            shown = answer.__name__ if isinstance(answer, type) else reprlib.repr(answer)
            raise ProgramError(
                "an example's arguments must be a tuple: "
                f"write (({reprlib.repr(arguments)},), {shown}) for one argument"
            )


@dataclass(frozen=True, kw_only=True)
class Variant:
    """The same program under other rules: text replaced in code, docstrings and oracle alike."""

    replace: Mapping[str, str]
    examples: Sequence[Example]

    def __post_init__(self) -> None:
        _require(self, "replace", _dict_of(_is_text, _is_text), "a dict from old text to new")
        _check_examples(self)


@dataclass(frozen=True)
class Flaw:
    """A bug of a curated problem: `old`, which occurs once in the program, becomes `new`."""

    category: str
    old: str
    new: str

    def __post_init__(self) -> None:
        for name in ("category", "old", "new"):
            _require(self, name, _is_text, "text")


@dataclass(frozen=True, kw_only=True)
class Curated:
    """Makes the program one fixed evaluation problem, whose visible tests are its examples."""

    task_id: str
    difficulty: str
    flaws: Sequence[Flaw] = ()

    def __post_init__(self) -> None:
        _require(self, "flaws", _list_of(_instance_of(Flaw)), "a list of `Flaw(...)`")


@dataclass(frozen=True, kw_only=True)
class Spec:
    """How a seed program is tested and varied. Agents see the title and description only."""

    title: str
    description: str
    entry: Callable[..., Any]
    inputs: SearchStrategy[tuple[Any, ...]]
    examples: Sequence[Example]
    properties: Sequence[Callable[..., bool]] = ()
    oracle: Callable[..., Any] | None = None
    accepts: Callable[..., bool] | None = None
    keeps_arguments: bool = False
    tolerance: float = 1e-9
    textbook: bool = False
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    variants: Sequence[Variant] = ()
    large: Sequence[tuple[str, Any]] = ()
    naive: Mapping[Callable[..., Any], Callable[..., Any]] = field(default_factory=dict)
    curated: Curated | None = None

    def __post_init__(self) -> None:
        from hypothesis.strategies import SearchStrategy

        function = "the function itself, with no quotes or parentheses"
        for name in ("title", "description"):
            _require(self, name, _is_text, "text")
        _require(self, "entry", callable, function)
        _require(self, "inputs", _instance_of(SearchStrategy), "a strategy: `st.tuples(...)`")
        _check_examples(self)
        _require(self, "properties", _list_of(callable), "a list of functions")
        for name in ("oracle", "accepts"):
            _require(self, name, lambda value: value is None or callable(value), function)
        _require(self, "tolerance", _instance_of(int, float), "a number")
        _require(self, "names", _dict_of(_is_text, _list_of(_is_text)), "a dict of lists of names")
        _require(self, "variants", _list_of(_instance_of(Variant)), "a list of `Variant(...)`")
        cases = _list_of(lambda case: _is_pair(case) and _is_text(case[0]))
        _require(self, "large", cases, 'a list of ("arguments as text", answer) pairs')
        _require(self, "naive", _dict_of(callable, callable), "a dict from function to function")
        _require(self, "curated", _instance_of(Curated, type(None)), "`Curated(...)`")
