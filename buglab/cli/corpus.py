"""Commands on the corpus as a whole."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from buglab.cli.options import progress_bar
from buglab.errors import ProgramError, RequestError


def freeze(
    files: Annotated[list[Path] | None, Argument(help="Seed files, with --check.")] = None,
    check: Annotated[
        bool, Option("--check", help="Verify the files' specs; write nothing.")
    ] = False,
) -> None:
    """Update the locks of the built-in seed programs that have changed."""
    from buglab.packs.freeze.build import build_builtin
    from buglab.packs.freeze.program import freeze_seed_file

    if check != bool(files):
        raise RequestError("give both --check and seed files, or neither")
    failures = {}
    if files:
        for path in files:
            try:
                freeze_seed_file(path, [], timed=False)
            except ProgramError as error:
                failures[str(path)] = str(error)
        summary = f"{len(files) - len(failures)} ok"
    else:
        with progress_bar("freezing") as update:
            built = build_builtin(update)
        failures = built.failures
        summary = f"{len(built.index.programs)} programs in {built.index.version}, {built.frozen} frozen now"
    for name, why in failures.items():
        print(f"FAIL {name}: {why[:1000]}")
    print(f"{summary}, {len(failures)} failed")
    raise Exit(bool(failures))
