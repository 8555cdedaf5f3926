"""Other ways to grade the same programs, for the speed benchmark to run beside BugLab."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from buglab.model import RAISES, Problem
from buglab.sandbox import values
from buglab.sandbox.guest import modules

_FORKER = """
import gc, os, sys, time
for name in sys.argv[1:]:
    if name.partition(".")[0] in sys.stdlib_module_names:
        __import__(name)
gc.freeze()
for count in sys.stdin:
    start = time.perf_counter()
    for _ in range(int(count)):
        child = os.fork()
        if not child:
            os._exit(0)
        os.waitpid(child, 0)
    print(time.perf_counter() - start, flush=True)
"""

# evalplus forks its caller, so it gets a process that holds nothing else.
_EVALPLUS = """
import ast, sys, time
from evalplus.eval import untrusted_check
for line in sys.stdin:
    code, entry, inputs, expected = ast.literal_eval(line)
    inputs = [eval(f"[{text}]") for text in inputs]
    start = time.perf_counter()
    times = [0.01] * len(inputs)
    status, _ = untrusted_check("humaneval", code, inputs, entry, expected, 1e-9, times)
    print(time.perf_counter() - start if status == "pass" else status, flush=True)
"""


class Timer:
    """A helper process that is sent a line, and answers with the seconds that its work took."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def seconds(self, line: object) -> float:
        assert self._process.stdin and self._process.stdout
        print(line, file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


@contextmanager
def _timer(*arguments: str) -> Iterator[Timer]:
    command = [sys.executable, *arguments]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield Timer(process)


def bare_fork(size: int) -> Any:
    """Forks and waits, in a process with the modules of the zygote of this size."""
    return _timer("-S", "-c", _FORKER, "ctypes", "resource", "struct", *modules.PRELOADS[size])


def evalplus() -> Any:
    return _timer("-c", _EVALPLUS)


def evalplus_request(problem: Problem) -> str:
    """evalplus cannot expect an exception, so it is spared those cases."""
    cases = [case for case in problem.suite.cases if not case.expected_output.startswith(RAISES)]
    inputs = [case.input for case in cases]
    expected = [values.read(case.expected_output) for case in cases]
    return values.show((problem.reference_code, problem.entry_point, inputs, expected))


def five_subprocesses(problem: Problem) -> float:
    """The seconds that five tests take in a new interpreter each."""
    start = time.perf_counter()
    for case in problem.suite.cases[:5]:
        script = f"{problem.reference_code}\nprint(repr({problem.entry_point}({case.input})))"
        subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=5, check=False)
    return time.perf_counter() - start
