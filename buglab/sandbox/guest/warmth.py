"""Prepares a zygote so that its children write to few pages, since each must then be copied."""

import ctypes
from marshal import dumps

from .child import FORMAT, Runner

_REHEARSAL = """
from collections import Counter
def f(items: list[int], text: str | None) -> dict[str, tuple[int, ...]]:
    if not items:
        raise ValueError("empty")
    return {text: sorted(items)}
"""
_PAGE = 4096
_SMALL_BLOCKS = range(16, 513, 16)
_MAX_HOLES = 20_000


def rehearse(runner: Runner) -> None:
    """Python specialises code and caches lookups as it runs. Do that once, not in each child."""
    emit, runner.emit = runner.emit, len
    code = dumps(compile(_REHEARSAL, "<rehearsal>", "exec"), FORMAT)
    calls: list[tuple[bytes | str, int]]
    calls = [(dumps((items, "a"), FORMAT), 1) for items in ([1], [], [2, 3])]
    for turn in range(20):
        runner.load(code, "f", turn % 2 == 0, False, False)
        runner.call(calls)
    runner.emit = emit
    for kind in (list, tuple, dict, set, str, int, float):
        for name in dir(kind):
            getattr(kind(), name)


def fill_holes() -> None:
    """Use up the free blocks that are scattered over the heap, so that new objects lie together."""
    allocate = ctypes.pythonapi.PyObject_Malloc
    allocate.restype = ctypes.c_size_t
    for size in _SMALL_BLOCKS:
        last = in_a_row = 0
        for _ in range(_MAX_HOLES):
            address = allocate(size)
            in_a_row, last = (in_a_row + 1 if address == last + size else 0), address
            if in_a_row * size >= _PAGE:
                break
