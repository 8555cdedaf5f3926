class WalkInQueue:
    """Patients waiting at a clinic, each with a grade from 1 (mild) to 3 (urgent)."""

    def __init__(self) -> None:
        """Start with nobody waiting."""
        self.grades: dict[str, int] = {}
        self.overtaken: dict[str, int] = {}

    def arrive(self, patient: str, grade: int) -> int:
        """Add `patient` at the back, and return how many are now waiting.

        Someone who is waiting already keeps their place and their count of being overtaken,
        and gets the higher of their old and new grade.
        """
        if patient in self.grades:
            self.grades[patient] = max(self.grades[patient], grade)
        else:
            self.grades[patient] = grade
            self.overtaken[patient] = 0
        return len(self.grades)

    def leave(self, patient: str) -> bool:
        """Forget `patient` entirely, and return whether they were waiting."""
        if patient not in self.grades:
            return False
        del self.grades[patient]
        del self.overtaken[patient]
        return True

    def call_next(self) -> str | None:
        """Remove and return the next patient, or None if nobody waits.

        The highest standing goes next, and among equals the one nearest the front. Standing
        is the grade plus one for every full 2 times that the patient has been overtaken.
        Everyone ahead of the called patient is overtaken once more.
        """
        if not self.grades:
            return None
        line = list(self.grades)
        standings = [self.grades[patient] + self.overtaken[patient] // 2 for patient in line]
        place = standings.index(max(standings))
        for patient in line[:place]:
            self.overtaken[patient] += 1
        self.leave(line[place])
        return line[place]


def run_clinic(calls: list[tuple[str, str, int]]) -> list[int | str | None]:
    """Play `calls` on a new queue and return the result of each.

    A call is (action, patient, grade). The action is "arrive", "leave" (the grade is
    ignored) or "next" (both are ignored).
    """
    queue = WalkInQueue()
    results: list[int | str | None] = []
    for action, patient, grade in calls:
        if action == "arrive":
            results.append(queue.arrive(patient, grade))
        elif action == "leave":
            results.append(queue.leave(patient))
        else:
            results.append(queue.call_next())
    return results


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def from_tickets(calls: list[tuple[str, str, int]]) -> list[Any]:
    room: dict[str, list[int]] = {}
    served: list[int] = []
    out: list[Any] = []

    def merit(who: str) -> tuple[int, int]:
        ticket = room[who][0]
        return max(calls[i][2] for i in room[who]) + sum(t > ticket for t in served) // 2, -ticket

    for i, (verb, who, _) in enumerate(calls):
        if verb == "arrive":
            room.setdefault(who, []).append(i)
            out.append(len(room))
        elif verb == "leave":
            out.append(room.pop(who, None) is not None)
        elif room:
            out.append(max(room, key=merit))
            served.append(room.pop(out[-1])[0])
        else:
            out.append(None)
    return out


def only_arrivals_are_called(result: list[Any], calls: Any) -> bool:
    return all(
        r in [c[1] for c in calls[:i] if c[0] == "arrive"]
        for i, r in enumerate(result)
        if isinstance(r, str)
    )


NEXT = ("next", "", 0)
arrival = st.tuples(st.just("arrive"), st.sampled_from("abcde"), st.integers(1, 3))
departure = st.tuples(st.just("leave"), st.sampled_from("abcde"), st.just(0))

SPEC = Spec(
    title="Walk-in clinic queue",
    description="Urgent patients go first, but those who keep being overtaken move up.",
    entry=run_clinic,
    inputs=st.builds(
        lambda a, b, n: (a + b + [NEXT] * n,),
        st.lists(arrival, min_size=3, max_size=7),
        st.lists(arrival | departure | st.just(NEXT), max_size=4),
        st.integers(1, 4),
    ),
    examples=[
        (([("arrive", "a", 1), ("arrive", "b", 2), NEXT, NEXT, NEXT],), [1, 2, "b", "a", None]),
        (
            (
                [
                    ("arrive", "a", 1),
                    ("arrive", "b", 2),
                    ("arrive", "c", 2),
                    ("arrive", "d", 2),
                    NEXT,
                    NEXT,
                    NEXT,
                ],
            ),
            [1, 2, 3, 4, "b", "c", "a"],
        ),
        (
            ([("arrive", "a", 1), ("arrive", "a", 3), ("leave", "a", 0), ("leave", "a", 0)],),
            [1, 1, True, False],
        ),
    ],
    oracle=from_tickets,
    properties=[only_arrivals_are_called],
    names={
        "run_clinic": ["play_queue", "clinic_session"],
        "patient": ["visitor", "person"],
        "standings": ["scores", "priorities"],
        "place": ["position", "chosen"],
        "line": ["order", "lineup"],
        "results": ["replies", "outcomes"],
    },
)
