"""The command that serves episodes."""

from typing import Annotated

from typer import Option

from buglab.cli import options
from buglab.serving.settings import Settings, token_from_environment


def serve(
    host: Annotated[str, Option(help="Set BUGLAB_TOKEN before you leave loopback.")] = "127.0.0.1",
    port: Annotated[int, Option(envvar="PORT", min=0, max=65535)] = 8000,
    env: options.EnvOption = Settings.env,
    pack: options.PackOption = None,
    sealed: Annotated[bool, Option("--sealed", help="No /grade, and opaque problem ids.")] = False,
    reveal: Annotated[
        bool, Option("--reveal", help="Let players give up and see the answer. Not for agents.")
    ] = False,
    max_sessions: Annotated[int, Option(min=1, help="WebSocket sessions.")] = Settings.max_sessions,
    max_episodes: Annotated[int, Option(min=1, help="Open HTTP episodes.")] = Settings.max_episodes,
    idle_seconds: Annotated[
        float, Option(min=0.1, help="Until an idle episode expires.")
    ] = Settings.idle_seconds,
) -> None:
    """Serve episodes over OpenEnv's WebSocket protocol and plain HTTP, and the playground."""
    settings = Settings(
        pack=pack,
        env=env,
        sealed=sealed,
        reveal=reveal,
        token=token_from_environment(),
        max_sessions=max_sessions,
        max_episodes=max_episodes,
        idle_seconds=idle_seconds,
    )
    from buglab.serving.server import run_server

    run_server(settings, host, port)
