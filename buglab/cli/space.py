"""The command that prepares a Hugging Face Space."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument


def space(folder: Annotated[Path, Argument(help="A new or empty folder.")]) -> None:
    """Stage a folder for `openenv push`."""
    from buglab.serving.space import stage_space

    stage_space(folder)
    print(f"Staged. Next: openenv push {shlex.quote(str(folder))} --repo-id USER/NAME")
