"""An environment to play in: in this process, or behind a server."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from websockets.exceptions import WebSocketException

from buglab.errors import EndpointError
from buglab.serving.client import TypedClient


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
            raise EndpointError(
                f"the environment at {self._client.base_url} failed: {error}"
            ) from error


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
