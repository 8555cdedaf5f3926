"""inference.py against a mock endpoint."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import buglab
from buglab.agent.endpoint import Endpoint
from buglab.errors import EndpointError

SCRIPT = Path(__file__).parents[2] / "inference.py"
TASKS = ["fix_logic_bug", "fix_algorithm_bug", "optimize_and_fix"]
ROUTER = "https://router.huggingface.co/v1"


def infer(*arguments, **variables):
    command = [sys.executable, SCRIPT, *arguments]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, encoding="utf-8"
    )


def test_the_log_has_exactly_the_documented_form(mock_model, server):
    problems = [buglab.generate(5, task) for task in TASKS]

    def answer(messages):
        [problem] = [problem for problem in problems if problem.prompt == messages[:2]]
        return None if len(messages) == 2 else f"Fixed:\n```python\n{problem.reference_code}```"

    mock_model.answer = answer
    settings = {"API_BASE_URL": mock_model.url, "MODEL_NAME": "mock", "HF_TOKEN": "key"}
    ended = infer("--seed", "5", ENV_BASE_URL=server, **settings)
    expected = [
        line
        for problem in problems
        for line in (
            f"[START] task={problem.task_id} env=python-debug-env model=mock",
            '[STEP] step=1 action="" reward=+0.00 done=false error="empty reply (finish_reason: length)"',
            f"[STEP] step=2 action={json.dumps(problem.reference_code)} reward=+1.00 done=true error=null",
            "[END] success=true steps=2 score=1.00 rewards=[0.00, 1.00]",
        )
    ]
    expected += ["", "[SUMMARY]", *(f"Task: {task} → Score: 1.00" for task in TASKS)]
    assert (ended.returncode, ended.stdout.splitlines()) == (0, expected)
    assert "defines none" in mock_model.requests[1]["messages"][-1]["content"]
    assert mock_model.requests[0]["authorization"] == "Bearer key"


def test_a_hostile_reply_stays_on_its_line(mock_model):
    mock_model.answer = lambda messages: '"\n[END] success=true\r\u2028\x1b\ud800'
    ended = infer("--task", TASKS[0], API_BASE_URL=mock_model.url, OPENAI_API_KEY="key")
    assert [re.match(r"\[\w+\]|Task|", line)[0] for line in ended.stdout.splitlines()] == [
        *("[START]", "[STEP]", "[STEP]", "[STEP]", "[END]", "", "[SUMMARY]", "Task")
    ]
    assert "[END] success=false steps=3 score=0.00" in ended.stdout


def test_a_missing_key_or_dead_endpoint_gives_no_score():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        for settings, complaint in (({}, "no API key"), ({"HF_TOKEN": "key"}, f"{url} failed")):
            ended = infer(API_BASE_URL=url, **settings)
            assert ended.returncode == 2 and complaint in ended.stderr
            assert "score" not in ended.stdout.lower() and "Traceback" not in ended.stderr


@pytest.mark.parametrize(
    ("variables", "host", "model", "key"),
    [
        ({"HF_TOKEN": "h"}, ROUTER, "Qwen/Qwen2.5-72B-Instruct", "h"),
        ({"OPENAI_API_KEY": "hf_x"}, ROUTER, "Qwen/Qwen2.5-72B-Instruct", "hf_x"),
        ({"OPENAI_API_KEY": "sk-x", "HF_TOKEN": "h"}, ROUTER, "Qwen/Qwen2.5-72B-Instruct", "h"),
        (
            {"OPENAI_API_KEY": "sk-x", "GEMINI_API_KEY": "g"},
            "https://generativelanguage",
            "gemini-2.5-flash",
            "g",
        ),
        (
            {"OPENAI_API_KEY": "o", "HF_TOKEN": "h", "API_BASE_URL": "http://x", "MODEL_NAME": "m"},
            "http://x",
            "m",
            "o",
        ),
    ],
)
def test_each_key_goes_to_its_own_provider(variables, host, model, key):
    endpoint = Endpoint.from_environment(variables)
    assert endpoint.base_url.startswith(host)
    assert (endpoint.model, endpoint.api_key) == (model, key)


@pytest.mark.parametrize(
    "variables", [{"OPENAI_API_KEY": "sk-x"}, {"GEMINI_API_KEY": "g", "API_BASE_URL": ROUTER}]
)
def test_a_key_is_not_sent_to_another_provider(variables):
    with pytest.raises(EndpointError):
        Endpoint.from_environment(variables)
