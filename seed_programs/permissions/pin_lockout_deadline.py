def locked_until(attempts: list[tuple[int, bool]]) -> int:
    """Return the second at which the latest keypad lock ends, or 0 if there was none.

    `attempts` are (second, correct), in time order from second 0. Those before a lock's end
    are ignored. A correct PIN resets the failure count. Failure number 3 locks the keypad
    for 5 seconds, and each further one for twice as long as the last, 20 at most.
    """
    failures = 0
    deadline = 0
    for second, correct in attempts:
        if second < deadline:
            continue
        failures = 0 if correct else failures + 1
        excess = failures - 3
        if excess >= 0:
            deadline = second + min(5 * 2**excess, 20)
    return deadline


# ---- spec ----
from itertools import accumulate
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def read_off_a_table(attempts: list[tuple[int, bool]]) -> int:
    table = [0] * (3 - 1) + [5, 10] + [20] * len(attempts)
    waits, pending, ends = iter(table), list(attempts), [0]
    while pending:
        at, good = pending.pop(0)
        if good:
            waits = iter(table)
        elif wait := next(waits):
            ends.append(at + wait)
            pending = [p for p in pending if p[0] >= at + wait]
    return ends[-1]


def lock_follows_a_failure(result: int, attempts: list[tuple[int, bool]]) -> bool:
    return result == 0 or any(not ok and result - at in (5, 10, 20) for at, ok in attempts)


def on_a_clock(steps: list[tuple[int, bool]]) -> tuple[Any]:
    return (list(zip(accumulate(s[0] for s in steps), (s[1] for s in steps), strict=True)),)


SPEC = Spec(
    title="Keypad lockout",
    description="A door keypad locks itself for longer and longer after wrong PINs.",
    entry=locked_until,
    inputs=st.lists(
        st.tuples(st.sampled_from([0, 1, 4, 5, 10, 20]), st.sampled_from([False] * 6 + [True])),
        min_size=4,
        max_size=11,
    ).map(on_a_clock),
    examples=[
        (([(0, False), (1, False), (2, False)],), 7),
        (([(0, False), (1, False), (2, False), (6, True), (7, False)],), 17),
        (([(0, False), (1, False), (2, True), (3, False)],), 0),
    ],
    oracle=read_off_a_table,
    properties=[lock_follows_a_failure],
    names={
        "locked_until": ["lock_end", "unlock_time"],
        "attempts": ["tries", "keypad_log"],
        "failures": ["streak", "wrong_count"],
        "deadline": ["reopens", "blocked_until"],
        "excess": ["doublings", "beyond"],
    },
    variants=[
        Variant(
            replace={"number 3": "number 2", "failures - 3": "failures - 2", "(3 - 1)": "(2 - 1)"},
            examples=[
                (([(0, False), (1, False), (2, False)],), 6),
                (([(0, False), (1, False), (6, False)],), 16),
            ],
        ),
        Variant(
            replace={"20 at most": "10 at most", "excess, 20)": "excess, 10)", "[20] *": "[10] *"},
            examples=[
                (([(0, False), (1, False), (2, False)],), 7),
                (([(0, False), (0, False), (0, False), (5, False), (15, False)],), 25),
            ],
        ),
    ],
)
