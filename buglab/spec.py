"""What a seed program declares about itself. docs/programs.md is the guide."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Example = tuple[tuple[Any, ...], Any]
"""The arguments, and the answer written out. An exception class means that it is raised."""


@dataclass(frozen=True, kw_only=True)
class Variant:
    """The same program under other rules: text replaced in code, docstrings and oracle alike."""

    replace: Mapping[str, str]
    examples: Sequence[Example]


@dataclass(frozen=True)
class Flaw:
    """A bug of a curated problem: `old`, which occurs once in the program, becomes `new`."""

    category: str
    old: str
    new: str


@dataclass(frozen=True, kw_only=True)
class Curated:
    """Makes the program one fixed evaluation problem, whose visible tests are its examples."""

    task_id: str
    difficulty: str
    flaws: Sequence[Flaw] = ()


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
