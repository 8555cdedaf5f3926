from itertools import groupby


def find_runs(tube: str) -> list[tuple[str, int]]:
    """Return (gem, length) for each whole run of equal gems in `tube`, left to right."""
    return [(gem, len(list(run))) for gem, run in groupby(tube)]


def bursts(gem: str, length: int) -> bool:
    """Return whether a run bursts: it needs 3 or more gems, and stones ("#") never burst."""
    return gem != "#" and length >= 3


def settle(tube: str, wave: int = 1) -> tuple[str, int]:
    """Return (what is left of `tube`, points earned) after the cascade from `wave` onwards.

    In one wave all runs that can burst vanish together, and the gaps close. A run earns 10
    points per gem, and 20 more if it has at least 5 gems, all times the number of the wave.
    Waves follow each other, numbered upwards by one, until nothing bursts.
    """
    remaining = ""
    points = 0
    for gem, length in find_runs(tube):
        if bursts(gem, length):
            points += 10 * length + (20 if length >= 5 else 0)
        else:
            remaining += gem * length
    if remaining == tube:
        return tube, 0
    final, later = settle(remaining, wave + 1)
    return final, points * wave + later


def play_shots(tube: str, shots: list[tuple[int, str]]) -> tuple[str, int]:
    """Return (final tube, score) after `shots`.

    A shot (index, gem) inserts the gem before that index, or at the end if the index is past
    it, and the whole tube then settles from wave 1. The tube does not settle before the first
    shot. A shot that earns nothing costs 5 points, though the score never falls below zero.
    A shot that empties the tube earns a further 100 and ends the game.
    """
    score = 0
    for index, gem in shots:
        tube, earned = settle(tube[:index] + gem + tube[index:])
        score = score + earned if earned else max(0, score - 5)
        if not tube:
            return tube, score + 100
    return tube, score


# ---- spec ----
import re
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def burst_by_pattern(tube: str, shots: list[tuple[int, str]]) -> tuple[str, int]:
    pattern = re.compile(r"([^#])\1\1+")
    total = 0
    for at, colour in shots:
        beads = list(tube)
        beads.insert(at, colour)
        tube, depth = "".join(beads), 0
        while sizes := [len(m[0]) for m in pattern.finditer(tube)]:
            depth += 1
            total += depth * 10 * (sum(sizes) + 2 * sum(n > 4 for n in sizes))
            tube = pattern.sub("", tube)
        if depth == 0:
            total -= min(total, 5)
        if tube == "":
            total += 100
            break
    return tube, total


def stones_stay(result: tuple[str, int], tube: str, shots: Any) -> bool:
    return result[0].count("#") == tube.count("#") and result[1] >= 0


SPEC = Spec(
    title="Gem tube cascade",
    description="In an arcade puzzle, gems shot into a tube set off chain reactions.",
    entry=play_shots,
    inputs=st.tuples(
        st.lists(
            st.sampled_from(["rr", "gg", "r", "g", "rggr", "bb", "#", "###"]),
            min_size=1,
            max_size=5,
        ).map("".join),
        st.lists(st.tuples(st.integers(0, 8), st.sampled_from("rgb")), min_size=1, max_size=6),
    ),
    examples=[
        (("rggrr", [(1, "g"), (0, "b")]), ("", 190)),
        (("rrrr###", [(0, "r"), (9, "g")]), ("###g", 65)),
        (("rg", [(1, "b")]), ("rbg", 0)),
    ],
    oracle=burst_by_pattern,
    properties=[stones_stay],
    names={
        "play_shots": ["play_level", "fire_all"],
        "settle": ["cascade", "resolve"],
        "remaining": ["survivors", "kept"],
        "later": ["chain_points", "follow_up"],
        "find_runs": ["group_gems", "run_lengths"],
    },
)
