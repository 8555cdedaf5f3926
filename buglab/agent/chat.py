"""Plays one episode of edit, review or mlops: each reply of a chat model is one JSON action."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from buglab.agent.connection import Connection
from buglab.agent.endpoint import ChatModel, assistant_message
from buglab.errors import RequestError
from buglab.serving.game import Game, Outcome
from buglab.serving.refusals import explain

MAX_REFUSALS = 3
"""In a row. A refused action costs no step, so the step limit alone would never end the game."""

_OBJECT_START = re.compile(r'\{\s*+"')
_MAX_READ = 100_000
# Models put real line breaks into the strings that hold code.
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Move:
    action: str
    """Its kind, or `invalid`."""
    reward: float
    error: str | None
    observation: Any


def last_object(reply: str, field: str) -> dict[str, Any]:
    """The last JSON object in the answer that has `field`. Objects inside others do not count."""
    text = reply.rpartition("</think>")[2].partition("<think>")[0][-_MAX_READ:]
    found, at = None, 0
    while start := _OBJECT_START.search(text, at):
        try:
            value, at = _DECODER.raw_decode(text, start.start())
        except RecursionError:
            break
        except ValueError as error:
            at = max(getattr(error, "pos", 0), start.end())
        else:
            found = value if field in value else found
    if found is None:
        raise RequestError(f"the reply holds no valid JSON object with the key {field}")
    return dict(found)


def _action_in(reply: str, game: Game, field: str) -> Any:
    try:
        # Through JSON, so that what no server would take, as a lone surrogate, is refused here too.
        text = json.dumps(last_object(reply, field))
        return game.environment.action_type.model_validate_json(text)
    except ValidationError as error:
        raise RequestError(f"bad action: {explain(error)}") from error


def play(connection: Connection, model: ChatModel, game: Game, seen: Any) -> Iterator[Move]:
    """The moves of the episode whose reset gave `seen`, until it is done or the model is stuck."""
    briefing = game.briefing
    assert briefing is not None
    messages = [{"role": "system", "content": briefing.instructions}]
    said, refusals = briefing.render(seen, None), 0
    while not seen.done and refusals < MAX_REFUSALS:
        messages.append({"role": "user", "content": said})
        reply, emptiness = model.complete(messages)
        messages.append(assistant_message(reply))
        try:
            action = _action_in(reply, game, briefing.action_field)
            previous, seen = seen, connection.step(action)
        except RequestError as error:
            said, refusals = f"Refused: {error}. Send one action as a JSON object.", refusals + 1
            yield Move("invalid", 0.0, emptiness or str(error), seen)
        else:
            said, refusals = briefing.render(seen, previous), 0
            kind = str(getattr(action, briefing.action_field))
            yield Move(kind, seen.reward, seen.info.get("error"), seen)


def outcome_of(game: Game, moves: Sequence[Move]) -> Outcome:
    """An episode that the model could not bring to an end has the lowest score."""
    last = moves[-1].observation
    return game.outcome(last) if last.done else Outcome(game.lowest_score, False)
