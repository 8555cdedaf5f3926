"""What commands write to a terminal: progress, tables, and text that came from elsewhere."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_MAX_LINE_CHARS = 400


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


def printable(text: str) -> str:
    """One line of bounded length, in which imported text cannot control the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_MAX_LINE_CHARS])
