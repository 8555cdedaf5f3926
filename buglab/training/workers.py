"""Runs batches of work in order: in this process, or in a worker process for each core."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from buglab.errors import WorkerError

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Workers:
    start: Callable[[Callable[[Any], Any], Any], Callable[[], Any]]
    """Starts `function(batch)`, and returns the call that waits for its result."""
    cores: Callable[[], int]
    """Asked again and again, since a cluster grows and shrinks."""

    def map(self, function: Callable[[T], R], batches: Iterable[T], ahead: int = 2) -> Iterator[R]:
        """Results in order. It reads `ahead` batches a core ahead, so they may be endless."""
        pending: deque[Callable[[], R]] = deque()
        for batch in batches:
            pending.append(self.start(function, batch))
            while len(pending) > ahead * self.cores():
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()


IN_PROCESS = Workers(lambda function, batch: lambda: function(batch), lambda: 1)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    if count == 1:
        yield IN_PROCESS
        return
    # A fork would copy the locks of the progress bar's thread.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield Workers(lambda function, batch: pool.submit(function, batch).result, lambda: count)
    except BrokenProcessPool as error:
        raise WorkerError("a worker process was killed; is the machine out of memory?") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it ends: a pool's workers would wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def end_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
