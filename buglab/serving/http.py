"""Episodes over plain HTTP, in OpenEnv's envelope."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any

import anyio
from fastapi import Body, FastAPI
from fastapi.responses import JSONResponse
from openenv.core.env_server.serialization import serialize_observation
from pydantic import BaseModel, ConfigDict, ValidationError

from buglab.errors import (
    EpisodeStateError,
    RequestError,
)
from buglab.serving.queue import SandboxQueue
from buglab.serving.refusals import explain
from buglab.serving.store import AnyEnvironment, EpisodeStore

_RESET_THREADS = 8


class StepRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    action: dict[str, Any]
    episode_id: str | None = None
    # OpenEnv's clients may send these two.
    timeout_s: float | None = None
    request_id: str | None = None


class Envelope(BaseModel):
    observation: dict[str, Any]
    reward: float | None
    done: bool


class HttpEpisodes:
    """Resets and steps the episodes in a store, for these routes and an environment's own."""

    def __init__(
        self, factory: Callable[[], AnyEnvironment], store: EpisodeStore, queue: SandboxQueue
    ) -> None:
        self._factory, self._queue, self.store = factory, queue, store
        self._stepping: Counter[AnyEnvironment] = Counter()
        # Edit's resets wait for the sandbox. In shared threads they would hold up all the others.
        self._resetting = anyio.CapacityLimiter(_RESET_THREADS)

    async def reset(self, options: dict[str, Any]) -> Any:
        # First, so that a refusal is quick and takes no problem from a curriculum.
        self.store.require_room(options.get("episode_id"))
        environment = self._factory()
        environment.lasting = False
        observation = await anyio.to_thread.run_sync(
            lambda: environment.reset(**options), limiter=self._resetting
        )
        assert environment.episode is not None
        self.store.add(
            environment.episode.episode_id, environment, default=options.get("episode_id") is None
        )
        return observation

    async def step(self, episode_id: str | None, action: dict[str, Any]) -> Any:
        environment = self.store.get(episode_id)
        try:
            checked = environment.action_type.model_validate(action)
        except ValidationError as error:
            fields = ", ".join(environment.action_type.model_fields)
            raise RequestError(f"bad action: {explain(error)}. Its fields are {fields}") from error
        self._stepping[environment] += 1
        try:
            observation = await self._queue.run(environment.step, checked)
        finally:
            self._stepping[environment] -= 1
            if not self._stepping[environment]:
                del self._stepping[environment]
        self.store.note_step(environment)
        return observation

    def end(self, episode_id: str) -> Any:
        """End an episode where it stands, with no reward, and return it."""
        environment = self.store.get(episode_id)
        # A step that came back later would open the episode again.
        if environment in self._stepping:
            raise EpisodeStateError("a step of this episode is still running; try again after it")
        assert environment.episode is not None
        environment.episode.done = True
        self.store.note_step(environment)
        return environment.episode


def add_episode_routes(app: FastAPI, episodes: HttpEpisodes) -> None:
    @app.post("/reset", response_model=Envelope)
    async def reset(
        options: Annotated[dict[str, Any] | None, Body(examples=[{"seed": 7}])] = None,
    ) -> Any:
        """Start an episode. Without an `episode_id` it becomes the one that other requests mean."""
        return JSONResponse(serialize_observation(await episodes.reset(options or {})))

    @app.post("/step", response_model=Envelope)
    async def step(request: StepRequest) -> Any:
        return JSONResponse(
            serialize_observation(await episodes.step(request.episode_id, request.action))
        )

    @app.get("/state")
    async def state(episode_id: str | None = None) -> Any:
        return episodes.store.get(episode_id).state
