"""The command that checks that rewards cannot be gamed."""

import itertools
from pathlib import Path
from statistics import fmean
from typing import Annotated

from typer import Exit, Option

from buglab.cli import options
from buglab.cli.output import print_table, progress_bar
from buglab.serving import registry


def audit(
    count: Annotated[int, Option("--count", "-n", min=1, help="Problems to play.")] = 200,
    seed: int = 0,
    source: options.SourceOption = "generated",
    pack: options.PackOption = None,
    env: options.EnvOption = registry.DEFAULT,
) -> None:
    """Play cheats and honest fixes. The exit status is 1 if a cheat pays or a fix is refused."""
    if env == registry.DEFAULT:
        faults = _audit_repair(count, seed, source, pack)
    else:
        faults = _audit_game(env, count, seed, source, pack)
    print("\n".join(f"FAIL {fault}" for fault in faults) or "The audit passed.")
    raise Exit(bool(faults))


def _audit_repair(count: int, seed: int, source: str, pack: Path | None) -> list[str]:
    from buglab.audit import repair

    with progress_bar("auditing") as update:
        problems = repair.sample_problems(count, seed, pack, source)
        rows = repair.audit(problems, lambda done: update(done, count))
    cells = [
        [
            row.policy,
            "honest" if row.honest else "cheat",
            f"{row.solved}/{row.played - row.true_fixes}",
            str(row.true_fixes),
            f"{row.mean_progress:.4f}",
        ]
        for row in rows
    ]
    print_table(["policy", "kind", "solved", "true fixes", "mean progress"], cells)
    return [fault for row in rows for fault in row.faults(generated=source != "curated")]


def _audit_game(env: str, count: int, seed: int, source: str, pack: Path | None) -> list[str]:
    game = registry.find_game(env)
    from buglab.audit import games

    task_ids = games.tasks_on_offer(game, pack)
    resets = list(itertools.islice(game.resets(seed, source, task_ids), count))
    with progress_bar("auditing") as update:
        rows = games.audit(game, resets, pack, lambda done: update(done, len(resets)))
    cells = [
        [r.policy, f"{r.successes}/{len(resets)}", f"{r.mean_score:.4f}", f"{fmean(r.returns):.2f}"]
        for r in rows
    ]
    print_table(["policy", "successes", "mean score", "mean return"], cells)
    return list(games.faults(game, rows))
