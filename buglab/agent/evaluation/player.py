"""What an environment gives to be evaluated: its problems, and the way to play one."""

from dataclasses import dataclass, field
from typing import Protocol

from buglab.agent.endpoint import ChatModel
from buglab.training.selection import Selection


@dataclass(frozen=True)
class Assignment:
    """An episode to play."""

    problem_id: str
    title: str
    labels: dict[str, str]
    """The report has a table for each key, such as `tier`."""


@dataclass(frozen=True)
class Outcome:
    """How an episode ended."""

    solved: bool
    measures: dict[str, float]
    """The report has a column of means for each key, such as `attempts`."""
    feedback: str = ""
    """The environment's last word."""
    diffs: dict[str, str] = field(default_factory=dict)
    """Unified diffs, by heading."""


class Player(Protocol):
    def assignments(self, selection: Selection, count: int | None) -> list[Assignment]:
        """Distinct ones. A larger count must keep those of a smaller one, so that runs can grow."""

    def version(self, selection: Selection) -> str:
        """The version that the selection means for this environment."""

    def play(self, model: ChatModel, selection: Selection, problem_id: str) -> Outcome:
        """One whole episode. Many threads call it at once. It lets an EndpointError through."""
