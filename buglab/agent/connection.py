"""An environment to play in: in this process, or behind a server."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import httpx
from websockets.exceptions import WebSocketException

from buglab.errors import EndpointError, RequestError
from buglab.serving.client import TypedClient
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


def find_mount(base_url: str, env: str) -> str:
    """Where a server has an environment: under its prefix, or else at `base_url`."""
    mounted = f"{base_url.rstrip('/')}/{env}"
    try:
        answer = httpx.get(re.sub("^ws", "http", f"{mounted}/health"), timeout=30)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise EndpointError(f"the environment at {base_url} failed: {error}") from error
    return mounted if answer.is_success else base_url


@contextmanager
def connect(
    local: Callable[[], Connection],
    client_type: type[TypedClient[Any, Any, Any]],
    base_url: str | None,
) -> Iterator[Connection]:
    if not base_url:
        yield local()
        return
    client = client_type(base_url, token=os.environ.get("BUGLAB_TOKEN"))
    try:
        yield _Remote(client)
    finally:
        client.close()
