"""The child's side in WebAssembly, where standard output is the channel to the host."""

import marshal
import os
import sys

from . import modules
from .child import Runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable


async def serve_one(job: str, commit: "Callable[..., Awaitable[str]]") -> None:
    settings, calls, has_secrets = marshal.loads(bytes.fromhex(job))
    write = sys.stdout.write
    records: list[str] = []

    def emit(record: bytes) -> None:
        records.append(record.hex())
        write(records[-1])

    runner = Runner(emit, lambda: os._exit(0))
    os.environ.clear()
    modules.pin_loaded()
    runner.load(*settings)
    runner.call(calls)
    if has_secrets:
        runner.call(marshal.loads(bytes.fromhex(await commit(shown="".join(records)))))
