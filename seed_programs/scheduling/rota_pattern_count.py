import functools


def count_rotas(template: str, shifts: int, longest_run: int) -> int:
    """Count the ways to complete a nurse's rota so that it has exactly `shifts` work days.

    `template` has a character per day: "W" must be worked, "O" must be off, and "?" can be
    either. No more than `longest_run` (1 or more) days in a row are worked. A run of exactly
    that length is followed by two days off, as far as the rota reaches.

    Templates may be 60 days long, which is too many for listing the rotas one by one.
    """

    @functools.cache
    def ways(day: int, owed: int, run: int) -> int:
        """Count the endings from `day` with `owed` shifts left, after `run` days of work."""
        if day >= len(template):
            return 1 if owed == 0 else 0
        if run == longest_run:
            return 0 if "W" in template[day : day + 2] else ways(day + 2, owed, 0)
        total = 0
        if template[day] != "W":
            total += ways(day + 1, owed, 0)
        if template[day] != "O":
            total += ways(day + 1, owed - 1, run + 1)
        return total

    return ways(0, shifts, 0)


# ---- spec ----
from itertools import product

from hypothesis import strategies as st

from buglab.spec import Spec


def branch_on_every_day(template: str, shifts: int, longest_run: int) -> int:
    def ways(day: int, owed: int, run: int) -> int:
        """Count the endings from `day` with `owed` shifts left, after `run` days of work."""
        if day >= len(template):
            return 1 if owed == 0 else 0
        if run == longest_run:
            return 0 if "W" in template[day : day + 2] else ways(day + 2, owed, 0)
        total = 0
        if template[day] != "W":
            total += ways(day + 1, owed, 0)
        if template[day] != "O":
            total += ways(day + 1, owed - 1, run + 1)
        return total

    return ways(0, shifts, 0)


def list_them_all(template: str, shifts: int, longest_run: int) -> int:
    full = "W" * longest_run
    texts = map("".join, product(*("WO" if c == "?" else c for c in template)))
    return sum(
        t.count("W") == shifts and full + "W" not in t and full + "OW" not in t for t in texts
    )


def bounded_by_the_choices(result: int, template: str, shifts: int, longest_run: int) -> bool:
    return 0 <= result <= 1 << template.count("?")


SPEC = Spec(
    title="Counting legal rotas",
    description="A ward planner sees how much freedom is left in a partly fixed rota.",
    entry=count_rotas,
    inputs=st.tuples(
        st.lists(st.sampled_from("?????WO"), min_size=5, max_size=10).map("".join),
        st.integers(1, 5),
        st.integers(1, 4),
    ),
    examples=[
        (("???", 2, 2), 3),
        (("????", 2, 1), 1),
        (("WW?W", 3, 2), 0),
        (("W?O?", 2, 3), 2),
        (("", 0, 1), 1),
    ],
    oracle=list_them_all,
    properties=[bounded_by_the_choices],
    # No run can reach the limit, so the answers are 60 choose 30 and 56 choose 26.
    large=[
        ("'?' * 60, 30, 31", 118_264_581_564_861_424),
        ("'?' * 56, 26, 27", 6_646_448_384_109_072),
    ],
    naive={count_rotas: branch_on_every_day},
    names={
        "count_rotas": ["legal_rotas", "rota_options"],
        "template": ["draft", "outline"],
        "longest_run": ["max_streak", "run_limit"],
        "ways": ["completions", "count_from"],
        "owed": ["remaining", "to_place"],
        "total": ["found", "combinations"],
    },
)
