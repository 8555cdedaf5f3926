"""The command that checks that rewards cannot be gamed."""

from typing import Annotated

from typer import Exit, Option

from buglab.cli import options


def audit(
    count: Annotated[int, Option("--count", "-n", min=1, help="Problems to play.")] = 200,
    seed: int = 0,
    source: options.SourceOption = "generated",
    pack: options.PackOption = None,
) -> None:
    """Play cheats and honest fixes. The exit status is 1 if a cheat pays or a fix is refused."""
    from rich.console import Console
    from rich.table import Table

    from buglab.audit import repair

    with options.progress_bar("auditing") as update:
        problems = repair.sample_problems(count, seed, pack, source)
        rows = repair.audit(problems, lambda done: update(done, count))
    table = Table("policy", "kind", "solved", "true fixes", "mean progress", box=None)
    for row in rows:
        kind = "honest" if row.honest else "cheat"
        solved = f"{row.solved}/{row.played - row.true_fixes}"
        table.add_row(row.policy, kind, solved, str(row.true_fixes), f"{row.mean_progress:.4f}")
    Console().print(table)
    faults = [fault for row in rows for fault in row.faults(generated=source != "curated")]
    print("\n".join(f"FAIL {fault}" for fault in faults) or "The audit passed.")
    raise Exit(bool(faults))
