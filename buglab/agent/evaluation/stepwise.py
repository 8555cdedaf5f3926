"""The player of edit, review and mlops, around the same agent that inference.py runs."""

import inspect
import itertools
from typing import Any

from buglab.agent import chat
from buglab.agent.endpoint import ChatModel
from buglab.agent.evaluation.player import Assignment, Outcome
from buglab.agent.evaluation.repair import DEFAULT_COUNT
from buglab.errors import RequestError
from buglab.serving.game import Game
from buglab.taxonomy import Split
from buglab.training.selection import Selection

_PATIENCE = 300
"""After this many resets in a row that all repeat an episode, there count as being no more."""


class StepwisePlayer:
    def __init__(self, game: Game) -> None:
        assert game.briefing is not None
        self._game, self._render = game, game.briefing.render
        self._resets: dict[str, dict[str, Any]] = {}

    def assignments(self, selection: Selection, count: int | None) -> list[Assignment]:
        game = self._game
        if selection.category:
            raise RequestError(f"{game.environment.name} has no categories; filter by --task")
        task_ids = game.pick_tasks(selection.task_id, selection.difficulty)
        environment = game.open(selection.pack)
        has_splits = "split" in inspect.signature(environment.start).parameters
        split = Split.parse(selection.split, "split").value
        found: dict[str, Assignment] = {}
        repeats = itertools.count(1)
        for options in game.resets(selection.seed, selection.source, task_ids):
            task_id, seed = options["task_id"], options["seed"]
            options["version"] = selection.version
            if has_splits and seed is not None:
                options["split"] = split
            opening = self._render(environment.reset(**options), None)
            if opening not in found:
                name = f"{task_id}, " + ("fixed" if seed is None else f"seed {seed}")
                found[opening] = Assignment(name, game.environment.name, {"task": task_id})
                self._resets[name], repeats = options, itertools.count(1)
            if len(found) == (count or DEFAULT_COUNT) or next(repeats) > _PATIENCE:
                break
        if len(found) < (count or 0):
            raise RequestError(f"cannot fill a count of {count}: there are {len(found)} episodes")
        return list(found.values())

    def version(self, selection: Selection) -> str:
        options = next(iter(self._resets.values()))
        return str(self._game.open(selection.pack).reset(**options).version)

    def play(self, model: ChatModel, selection: Selection, problem_id: str) -> Outcome:
        environment = self._game.open(selection.pack)
        first = environment.reset(**self._resets[problem_id])
        moves = list(chat.play(environment, model, self._game, first))
        score, success = chat.outcome_of(self._game, moves)
        last = moves[-1]
        measures = {"score": score, "steps": last.observation.step_count}
        measures["return"] = sum(move.reward for move in moves)
        return Outcome(success, measures, last.error or self._render(last.observation, first))
