"""The threads in which HTTP requests wait for the sandbox."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio

from buglab.errors import CapacityError
from buglab.sandbox.pool import shared_pool
from buglab.serving.settings import MAX_WAITING

T = TypeVar("T")


class SandboxQueue:
    """Apart from the server's other threads, so that hanging code holds up no reset or /health."""

    def __init__(self) -> None:
        self._limiter = anyio.CapacityLimiter(2 * shared_pool().capacity)
        self._waiting = 0

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        if self._waiting >= MAX_WAITING:
            raise CapacityError(f"{MAX_WAITING} requests are waiting to be graded; try again later")
        self._waiting += 1
        try:
            return await anyio.to_thread.run_sync(work, *arguments, limiter=self._limiter)
        finally:
            self._waiting -= 1
