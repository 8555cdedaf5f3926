"""The command behind inference.py. Its standard output is a fixed log format."""

import json
import os
import sys
from typing import Annotated, Any

import typer

from buglab.agent import chat
from buglab.agent.connection import Connection, connect, find_mount
from buglab.agent.endpoint import MAX_TOKENS, ChatModel, Endpoint
from buglab.agent.repair import play
from buglab.errors import EndpointError, RequestError, SandboxError
from buglab.grading.extract import ReplyError, extract
from buglab.serving import registry
from buglab.serving.game import Game
from buglab.serving.repair import DebugClient, PythonDebugEnvironment
from buglab.taxonomy import Source, TaskId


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
            f"reward={rewards[-1]:+.2f} done={json.dumps(seen.done)} "
            f"error={json.dumps(turn.error)}",
            flush=True,
        )
    listed = ", ".join(f"{reward:.2f}" for reward in rewards)
    print(
        f"[END] success={json.dumps(seen.solved)} steps={len(rewards)} "
        f"score={max(rewards):.2f} rewards=[{listed}]",
        flush=True,
    )
    return max(rewards)


def _play_steps(connection: Connection, model: ChatModel, game: Game, **options: Any) -> None:
    first = connection.reset(**options)
    print(
        f"[START] task={options['task_id']} env={game.environment.name} "
        f"model={model.endpoint.model}",
        flush=True,
    )
    moves: list[chat.Move] = []
    for move in chat.play(connection, model, game, first):
        moves.append(move)
        print(
            f"[STEP] step={len(moves)} action={move.action} reward={move.reward:.2f} "
            f"done={json.dumps(move.observation.done)} error={json.dumps(move.error)}",
            flush=True,
        )
    score, success = chat.outcome_of(game, moves)
    listed = ",".join(f"{move.reward:.2f}" for move in moves)
    print(
        f"[END] success={json.dumps(success)} steps={len(moves)} score={score:.4f} "
        f"rewards={listed}",
        flush=True,
    )


def _run_stepwise(env: str, task: str | None, seed: int | None, max_tokens: int) -> None:
    game = registry.find_game(env)
    task_ids = game.pick_tasks(task)
    model = ChatModel(Endpoint.from_environment(), max_tokens=max_tokens)
    base_url = os.environ.get("ENV_BASE_URL")
    with connect(game.open, game.client, base_url and find_mount(base_url, env)) as connection:
        for task_id in task_ids:
            _play_steps(connection, model, game, task_id=task_id, seed=seed)


def run(
    env: Annotated[str, typer.Option(help=f"One of: {', '.join(registry.NAMES)}.")] = "repair",
    task: Annotated[str | None, typer.Option(help="One task; all three by default.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="Random if left out; edit then plays its fixed tasks.")
    ] = None,
    source: Annotated[str, typer.Option(help="For repair: generated or curated.")] = "generated",
    max_tokens: Annotated[int, typer.Option(min=1, help="For each reply.")] = MAX_TOKENS,
) -> None:
    """Play BugLab with a chat model.

    The model is set by API_BASE_URL, MODEL_NAME, and OPENAI_API_KEY, HF_TOKEN or GEMINI_API_KEY.
    With ENV_BASE_URL it plays against that server, and otherwise in this process.
    """
    if env != registry.DEFAULT:
        if source != Source.GENERATED:
            raise RequestError(f"--source is for --env {registry.DEFAULT} only")
        return _run_stepwise(env, task, seed, max_tokens)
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
