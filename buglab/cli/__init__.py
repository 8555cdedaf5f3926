"""The `buglab` command. Each command imports what it needs when it runs, to start quickly."""

import sys

import typer

from buglab.cli import audit, bulk, corpus, evaluate, mutate, pack, problems, serve, space
from buglab.errors import EndpointError, ProgramError, RequestError, SandboxError, WorkerError

app = typer.Typer(
    help="Verified Python bugs for training and evaluating code models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (
    serve.serve,
    problems.show,
    problems.grade,
    bulk.export,
    pack.pack,
    mutate.mutate,
    corpus.freeze,
    corpus.stats,
    audit.audit,
    space.space,
):
    app.command()(_command)
app.command("eval")(evaluate.evaluate)


def main() -> None:
    try:
        app(prog_name="buglab")
    except (RequestError, ProgramError, SandboxError, EndpointError, WorkerError, OSError) as error:
        print(f"buglab: {error}", file=sys.stderr)
        sys.exit(2)
