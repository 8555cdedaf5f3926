"""What the edit, review and mlops environments share: `info`, and a list of tasks."""

from dataclasses import dataclass
from typing import Any, ClassVar

from fastapi import FastAPI
from openenv.core.env_server.types import Observation
from pydantic import Field

from buglab.errors import NotFoundError, RequestError
from buglab.serving.environment import ActionT, EpisodeEnvironment, EpisodeT, ObservationT, StateT
from buglab.serving.settings import Settings

BAD_ACTION = "bad action: "
"""Starts the message about a malformed action. WebSocket errors have no kind to tell it by."""


class InfoObservation(Observation):
    episode_id: str = ""
    version: str = Field(default="", description="With it, the seed replays in any later release.")
    info: dict[str, Any] = Field(
        default={}, description="Facts about the step. The last has `score` and `success`."
    )


@dataclass(frozen=True)
class TaskSummary:
    task_id: str
    name: str
    description: str
    difficulty: str
    max_steps: int


class StepwiseEnvironment(EpisodeEnvironment[ActionT, ObservationT, StateT, EpisodeT]):
    """`start` takes at least `seed`, `task_id`, `version` and `episode_id`."""

    tasks: ClassVar[tuple[TaskSummary, ...]]

    def step(self, action: ActionT, timeout_s: float | None = None, **unused: Any) -> ObservationT:
        try:
            return super().step(action)
        except RequestError as error:
            if type(error) is not RequestError:
                raise
            raise RequestError(f"{BAD_ACTION}{error}") from error

    @classmethod
    def add_routes(cls, app: FastAPI, settings: Settings) -> None:
        listed = {task.task_id: {"id": task.task_id, **vars(task)} for task in cls.tasks}

        @app.get("/tasks")
        async def tasks() -> dict[str, Any]:
            return {"tasks": list(listed.values()), "total": len(listed)}

        @app.get("/tasks/{task_id}")
        async def task(task_id: str) -> dict[str, Any]:
            if task_id not in listed:
                raise NotFoundError(
                    f"unknown task_id {task_id[:80]!r}; choose from {', '.join(listed)}"
                )
            return listed[task_id]
