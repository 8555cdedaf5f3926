"""The command behind inference.py. Its standard output is a fixed log format."""

import json
import os
import sys
from typing import Annotated

import typer

from buglab.agent.connection import Connection, connect
from buglab.agent.endpoint import MAX_TOKENS, ChatModel, Endpoint
from buglab.agent.repair import play
from buglab.errors import EndpointError, RequestError, SandboxError
from buglab.grading.extract import ReplyError, extract
from buglab.serving.repair import DebugClient, PythonDebugEnvironment
from buglab.taxonomy import TaskId


def _code_in(reply: str) -> str:
    try:
        return extract(reply, None).source
    except ReplyError:
        return reply


def _play_task(
    connection: Connection, model: ChatModel, task_id: TaskId, seed: int | None, source: str
) -> float:
    first = connection.reset(seed=seed, task_id=task_id.value, source=source)
    print(f"{task_id}: problem {first.problem_id}", file=sys.stderr)
    print(
        f"[START] task={task_id} env={PythonDebugEnvironment.name} model={model.endpoint.model}",
        flush=True,
    )
    rewards: list[float] = []
    for turn in play(connection, model, first):
        seen = turn.observation
        rewards.append(seen.reward or 0.0)
        print(
            f"[STEP] step={seen.attempt} action={json.dumps(_code_in(turn.reply))} "
            f"reward={rewards[-1]:+.2f} done={json.dumps(seen.done)} error={json.dumps(turn.error)}",
            flush=True,
        )
    listed = ", ".join(f"{reward:.2f}" for reward in rewards)
    print(
        f"[END] success={json.dumps(seen.solved)} steps={len(rewards)} score={max(rewards):.2f} rewards=[{listed}]",
        flush=True,
    )
    return max(rewards)


def run(
    task: Annotated[str | None, typer.Option(help="One task; all three by default.")] = None,
    seed: Annotated[int | None, typer.Option(help="Drawn at random if left out.")] = None,
    source: Annotated[str, typer.Option(help="generated or curated.")] = "generated",
    max_tokens: Annotated[int, typer.Option(min=1, help="For each reply.")] = MAX_TOKENS,
) -> None:
    """Play BugLab with a chat model.

    The model is set by API_BASE_URL, MODEL_NAME, and OPENAI_API_KEY, HF_TOKEN or GEMINI_API_KEY.
    With ENV_BASE_URL it plays against that server, and otherwise in this process.
    """
    tasks = list(TaskId) if task is None else [TaskId.parse(task, "task")]
    model = ChatModel(Endpoint.from_environment(), max_tokens=max_tokens)
    with connect(PythonDebugEnvironment, DebugClient, os.environ.get("ENV_BASE_URL")) as connection:
        scores = {
            task_id: _play_task(connection, model, task_id, seed, source) for task_id in tasks
        }
    print("\n[SUMMARY]")
    for task_id, score in scores.items():
        print(f"Task: {task_id} → Score: {score:.2f}")


def main() -> None:
    # The summary's arrow is in no Windows code page.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(run)
    try:
        app()
    except (EndpointError, RequestError, SandboxError) as error:
        print(f"inference: {error}", file=sys.stderr)
        sys.exit(2)
