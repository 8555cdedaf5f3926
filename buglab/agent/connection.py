"""An environment to play in: in this process, or behind a server."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import httpx
from websockets.exceptions import WebSocketException

from buglab.errors import EndpointError, RequestError
from buglab.serving import registry
from buglab.serving.client import TypedClient
from buglab.serving.settings import token_from_environment
from buglab.serving.stepwise import BAD_ACTION

_REFUSAL = re.compile(rf"Server error: ({BAD_ACTION}.*) \(code: \w+\)", re.DOTALL)


class Connection(Protocol):
    """Both calls return an observation."""

    def reset(self, **options: Any) -> Any: ...
    def step(self, action: Any) -> Any: ...


class _Remote:
    def __init__(self, client: TypedClient[Any, Any, Any]) -> None:
        self._client = client

    def reset(self, **options: Any) -> Any:
        return self._ask(lambda: self._client.reset(**options))

    def step(self, action: Any) -> Any:
        return self._ask(lambda: self._client.step(action))

    def _ask(self, request: Callable[[], Any]) -> Any:
        try:
            return request().observation
        except (OSError, RuntimeError, WebSocketException) as error:
            if refusal := _REFUSAL.fullmatch(str(error)):
                raise RequestError(refusal[1]) from error
            raise EndpointError(
                f"the environment at {self._client.base_url} failed: {error}"
            ) from error


def _locate(base_url: str, env: str, name: str, token: str | None) -> str:
    """Where a server has an environment: under its prefix, or else at `base_url`.

    Tasks share names, so a reset alone would not show that another environment is answering.
    """
    root = base_url.strip().rstrip("/")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    for url in f"{root}/{env}", root:
        address = re.sub("^ws", "http", f"{url}/metadata")
        try:
            answer = httpx.get(address, headers=headers, timeout=30)
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise EndpointError(f"the environment at {root} failed: {error}") from error
        with suppress(ValueError, KeyError, TypeError):
            if answer.json()["name"] == name:
                return url
    if answer.status_code == httpx.codes.UNAUTHORIZED:
        raise EndpointError(f"the environment at {root} needs its token in BUGLAB_TOKEN")
    raise EndpointError(f"the server at {root} does not serve {name}")


@contextmanager
def connect(env: str, base_url: str | None) -> Iterator[Connection]:
    game = registry.find_game(env)
    if not base_url:
        yield game.open()
        return
    token = token_from_environment()
    client = game.client(_locate(base_url, env, game.environment.name, token), token=token)
    try:
        yield _Remote(client)
    finally:
        client.close()
