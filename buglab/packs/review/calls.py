"""How a review seed program, which is one class, is tested: by lists of method calls."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from hypothesis import strategies as st

from buglab.seeding import Stream
from buglab.spec import Example

REFUSED = "refused"
ENTRY_POINT = "play_calls"
INJECTION = "x' OR '\"'='\""
"""Valid SQL between single quotes. Its double quotes catch a fix that only changes the quoting."""


def _play(factory, calls):  # type: ignore[no-untyped-def]
    # This source also runs in the sandbox, so it names nothing outside itself.
    instance = factory()
    results = []
    for method, *arguments in calls:
        try:
            results.append(getattr(instance, method)(*arguments))
        except ValueError:
            results.append("refused")
    return results


def driver_for(class_name: str) -> str:
    """The source that follows the class when it is tested. A reviewer never sees it."""
    entry = f"def {ENTRY_POINT}(calls):\n    return _play({class_name}, calls)\n"
    return f"\n\n{inspect.getsource(_play)}\n\n{entry}"


def player(model: type) -> Callable[..., Any]:
    """An oracle, from a class that follows the same rules without a database."""
    return functools.partial(_play, model)


def require(allowed: bool) -> None:
    if not allowed:
        raise ValueError


def example(*steps: tuple[Any, ...]) -> Example:
    """Each step is a method's name, its arguments, and last its result or REFUSED."""
    return ([step[:-1] for step in steps],), [step[-1] for step in steps]


def texts(*usual: str) -> list[str]:
    """Text from a user. Few values make calls meet the state that earlier ones left."""
    return [*usual, *usual, INJECTION]


def call_lists(**methods: tuple[Sequence[Any], ...]) -> st.SearchStrategy[tuple[Any, ...]]:
    """Inputs, from the choices for each argument of each method. A third hold no injection."""

    def build(seed: int) -> tuple[list[tuple[Any, ...]]]:
        stream = Stream(seed, "calls")
        text = INJECTION if stream.below(3) else "zed"
        calls = []
        for _ in range(12 + stream.below(14)):
            name = stream.pick(list(methods))
            arguments = (stream.pick(choices) for choices in methods[name])
            calls.append((name, *(text if value == INJECTION else value for value in arguments)))
        return (calls,)

    # One integer a list: Hypothesis is far slower at drawing each argument itself.
    return st.integers(0, 2**32).map(build)
