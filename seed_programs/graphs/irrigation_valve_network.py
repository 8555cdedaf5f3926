from collections import deque


class Waterworks:
    """Two-way pipes between numbered junctions, fed by a pump at junction 0."""

    def __init__(self, pipes: list[tuple[int, int, int]], head: int) -> None:
        """Start with all (a, b, pressure loss) `pipes` open and pressure `head` at the pump.

        `head` is positive, and no loss is negative.
        """
        self.pipes = pipes
        self.head = head
        self.closed: set[int] = set()

    def pressures(self) -> dict[int, int]:
        """Return the pressure at each wet junction.

        It is the pump's pressure less the losses along the best route of open pipes.
        A junction is wet only if that is above 0.
        """
        wet = {0: self.head}
        pending = deque([0])
        while pending:
            junction = pending.popleft()
            for index, (left, right, loss) in enumerate(self.pipes):
                if index in self.closed or junction not in (left, right):
                    continue
                other = right if junction == left else left
                arriving = wet[junction] - loss
                if arriving > wet.get(other, 0):
                    wet[other] = arriving
                    pending.append(other)
        return wet

    def toggle(self, index: int) -> int:
        """Close pipe `index` if open, else open it; return the change in wet junctions.

        A closing that would dry more than 2 junctions is refused: nothing changes.
        """
        before = len(self.pressures())
        self.closed ^= {index}
        change = len(self.pressures()) - before
        if change < -2:
            self.closed.remove(index)
            return 0
        return change


def operate(
    pipes: list[tuple[int, int, int]], head: int, calls: list[tuple[str, int]]
) -> list[int]:
    """Play `calls` on new `Waterworks` and return one number for each.

    ("toggle", pipe index) gives that method's result. ("gauge", junction) gives the
    pressure there, which is 0 where it is not wet.
    """
    works = Waterworks(pipes, head)
    readings = []
    for action, number in calls:
        if action == "toggle":
            readings.append(works.toggle(number))
        else:
            readings.append(works.pressures().get(number, 0))
    return readings


# ---- spec ----
import itertools
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def all_pairs_losses(pipes: list[tuple[int, int, int]], head: int, calls: Any) -> list[int]:
    def gauges(flags: list[bool]) -> list[int]:
        far = [[0 if a == b else head for a in range(6)] for b in range(6)]
        for a, b, loss in itertools.compress(pipes, flags):
            far[a][b] = far[b][a] = min(far[a][b], loss)
        for via, a, b in itertools.product(range(6), repeat=3):
            far[a][b] = min(far[a][b], far[a][via] + far[via][b])
        return [head - loss for loss in far[0]]

    flags, out = [True] * len(pipes), []
    for action, number in calls:
        if action == "gauge":
            out.append(gauges(flags)[number])
            continue
        trial = [flag != (i == number) for i, flag in enumerate(flags)]
        dried = gauges(trial).count(0) - gauges(flags).count(0)
        if dried > 2:
            out.append(0)
        else:
            flags = trial
            out.append(-dried)
    return out


def one_reading_per_call(result: list[int], pipes: Any, head: int, calls: Any) -> bool:
    return len(result) == len(calls)


@st.composite
def fields(draw: st.DrawFn) -> tuple[Any, ...]:
    pipes = []
    for junction in draw(
        st.sampled_from([[1, 2, 3, 4], [1, 2, 3, 4, 5], [1, 2, 3, 4, 3], [1, 2, 3, 2, 3]])
    ):
        ends = draw(st.permutations([junction, max(0, junction - draw(st.integers(1, 2)))]))
        pipes.append((*ends, draw(st.integers(0, 3))))
    call = st.tuples(st.just("toggle"), st.integers(0, 3)) | st.tuples(
        st.just("gauge"), st.integers(0, 5)
    )
    return pipes, draw(st.integers(4, 10)), draw(st.lists(call, min_size=2, max_size=7))


SPEC = Spec(
    title="Irrigation valves",
    description="A farm opens and closes pipes while watching which junctions keep their pressure.",
    entry=operate,
    inputs=fields(),
    examples=[
        (
            ([(0, 1, 2), (2, 1, 3)], 9, [("gauge", 2), ("toggle", 0), ("gauge", 2), ("toggle", 0)]),
            [4, -2, 0, 2],
        ),
        (([(0, 1, 1), (1, 2, 1), (2, 3, 1)], 9, [("toggle", 0), ("gauge", 3)]), [0, 6]),
        (([(0, 1, 4)], 4, [("toggle", 0), ("gauge", 0)]), [0, 4]),
    ],
    oracle=all_pairs_losses,
    properties=[one_reading_per_call],
    names={
        "operate": ["run_valves", "play_calls"],
        "pending": ["queue", "frontier"],
        "arriving": ["delivered", "remaining"],
        "works": ["network", "system"],
        "readings": ["results", "answers"],
    },
    variants=[
        Variant(
            replace={
                "more than 2 junctions": "2 or more junctions",
                "change < -2": "change <= -2",
                "dried > 2": "dried >= 2",
            },
            examples=[
                (([(0, 1, 2), (2, 1, 3)], 9, [("toggle", 0), ("gauge", 2)]), [0, 4]),
                (([(0, 1, 2), (2, 1, 3)], 9, [("toggle", 1), ("gauge", 2)]), [-1, 0]),
            ],
        ),
        Variant(
            replace={
                "more than 2 junctions": "more than 3 junctions",
                "change < -2": "change < -3",
                "dried > 2": "dried > 3",
            },
            examples=[
                (([(0, 1, 1), (1, 2, 1), (2, 3, 1)], 9, [("toggle", 0), ("gauge", 3)]), [-3, 0]),
                (([(0, 1, 1), (1, 2, 1), (2, 3, 1), (1, 4, 1)], 9, [("toggle", 0)]), [0]),
            ],
        ),
    ],
)
