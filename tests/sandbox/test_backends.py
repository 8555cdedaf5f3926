"""The seccomp and WebAssembly back ends agree. `make test-wasm` runs this."""

import pytest

import buglab
from buglab import sandbox

pytest.importorskip("eryx")


def test_both_back_ends_give_the_same_verdicts(monkeypatch):
    problems = [buglab.generate(seed, split="all") for seed in range(20)]
    batch = [(p, code) for p in problems for code in (p.reference_code, p.buggy_code)]
    for backend in ("seccomp", "wasm"):
        monkeypatch.setenv("BUGLAB_SANDBOX", backend)
        sandbox.shut_down()
        verdicts = [(report.solved, report.progress) for report in buglab.grade_many(batch)]
        sandbox.shut_down()
        assert verdicts == [(True, 1), (False, 0)] * len(problems), backend
