"""All that the server, the agent, the audit and the contract suite know of one environment."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from buglab.seeding import Stream
from buglab.serving.client import TypedClient
from buglab.serving.store import AnyEnvironment

Policy = Callable[[Any, Stream], Iterable[dict[str, Any]]]
"""From the live episode, answers and all, to actions as JSON. Each is played before the next is
drawn, and they go on until the episode is done."""


class Outcome(NamedTuple):
    score: float
    success: bool


def outcome_in_info(observation: Any) -> Outcome:
    return Outcome(observation.info["score"], observation.info["success"])


@dataclass(frozen=True)
class Briefing:
    """How a chat model plays. It answers each turn with one action, as a JSON object."""

    instructions: str
    """The system message: the goal, the rules, and each action with an example."""
    render: Callable[[Any, Any], str]
    """(observation, the one before it or None) to the next user message."""
    action_field: str
    """The field of an action that names it in the log."""


@dataclass(frozen=True)
class Game:
    environment: type[AnyEnvironment]
    client: type[TypedClient[Any, Any, Any]]
    task_ids: tuple[str, ...]
    oracle: Policy
    exploits: Mapping[str, Policy]
    """Policies without skill, by name: "idle", "spam" and any others."""
    answers: Callable[[Any], Iterable[str]]
    """From an episode to texts that would give it away, in any observation, state or id."""
    malformed: tuple[dict[str, Any], ...]
    """Actions that are refused, at no cost."""
    briefing: Briefing | None = None
    outcome: Callable[[Any], Outcome] = outcome_in_info
    """From the last observation."""
    lowest_score: float = 0.0
    highest_score: float = 1.0
    exploit_limit: float = 0.15
    """Every exploit's mean score stays below this."""
