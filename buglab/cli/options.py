"""The options that several commands share, their progress bar and their tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

from buglab.serving import registry
from buglab.taxonomy import Category, Difficulty, Source, Split, TaskId


def _one_of(choices: object) -> str:
    return f"One of: {', '.join(choices)}."  # type: ignore[arg-type]


EnvOption = Annotated[str, Option(help=_one_of(registry.NAMES))]
SeedOption = Annotated[int | None, Option(help="Drawn at random if left out.")]
TaskOption = Annotated[str | None, Option("--task", "--task-id", help=_one_of(TaskId))]
DifficultyOption = Annotated[str | None, Option(help=_one_of(Difficulty))]
CategoryOption = Annotated[str | None, Option(help=_one_of(Category))]
SourceOption = Annotated[str, Option(help=_one_of(Source))]
SplitOption = Annotated[str, Option(help=_one_of(Split))]
PackOption = Annotated[Path | None, Option(help="A pack to use in place of the built-in programs.")]
VersionOption = Annotated[str | None, Option(help="A catalog version; the newest by default.")]


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `update(done, total)`. Where standard error is no terminal, it logs each tenth."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    logged = 0
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)

        def update(done: int, total: int) -> None:
            nonlocal logged
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and total and 10 * done // total > logged:
                logged = 10 * done // total
                console.print(f"{label}: {done}/{total}", markup=False, highlight=False)

        yield update


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Names, then figures. Unlike rich's tables, it cuts no cell short in a narrow terminal."""
    first, *widths = (max(map(len, column)) for column in zip(headings, *rows, strict=True))
    for name, *figures in (headings, *rows):
        print(name.ljust(first), *map(str.rjust, figures, widths), sep="  ")
