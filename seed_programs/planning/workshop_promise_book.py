from dataclasses import dataclass


@dataclass
class Job:
    """An accepted repair, with the hours of work that it still needs."""

    ticket: int
    hours: int
    due: int


class Workshop:
    """One bench that works on the earliest due hour first, then on the lowest ticket."""

    def __init__(self) -> None:
        """Start at hour 0 without jobs."""
        self.now = 0
        self.issued = 0
        self.jobs: list[Job] = []

    def slack(self, due: int) -> int:
        """Return the most hours that a new job could take and be done by hour `due`.

        All unfinished jobs must still be done by their own due hours. Work can be
        interrupted freely. `due` is not in the past.
        """
        deadlines = [due, *(job.due for job in self.jobs if job.due > due)]
        return min(
            deadline - self.now - sum(job.hours for job in self.jobs if job.due <= deadline)
            for deadline in deadlines
        )

    def accept(self, hours: int, due: int) -> int:
        """Take a job if `slack` allows it and return its ticket, counting from 1; else 0."""
        if hours > self.slack(due):
            return 0
        self.issued += 1
        self.jobs.append(Job(self.issued, hours, due))
        return self.issued

    def work(self, hours: int) -> list[int]:
        """Let `hours` pass, busy or idle, and return the tickets finished, in order."""
        self.now += hours
        finished = []
        for job in sorted(self.jobs, key=lambda entry: (entry.due, entry.ticket)):
            spent = min(hours, job.hours)
            job.hours -= spent
            hours -= spent
            if job.hours == 0:
                finished.append(job.ticket)
                self.jobs.remove(job)
        return finished


def run_workshop(calls: list[tuple[str, int, int]]) -> list[list[int]]:
    """Play (action, hours, within) `calls` on a new `Workshop`; return a list for each.

    Hours are positive, and the due hour is within hours from the present. "job" gives
    [ticket], from `accept`. "work" gives the tickets finished, followed by the `slack` for
    that due hour counted from the end of the work.
    """
    shop = Workshop()
    replies = []
    for action, hours, within in calls:
        if action == "job":
            replies.append([shop.accept(hours, shop.now + within)])
        else:
            finished = shop.work(hours)
            replies.append([*finished, shop.slack(shop.now + within)])
    return replies


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def hour_by_hour(calls: list[tuple[str, int, int]]) -> list[list[int]]:
    slots: list[tuple[int, int]] = []
    now = tickets = 0

    def fits(hours: int, within: int) -> bool:
        plan = sorted([due for due, _ in slots] + [now + within] * hours)
        return all(now + place < due for place, due in enumerate(plan))

    out = []
    for action, hours, within in calls:
        if action == "work":
            done, slots, now = slots[:hours], slots[hours:], now + hours
            ended = [slot[1] for slot in dict.fromkeys(done) if slot not in slots]
            out.append([*ended, sum(fits(n + 1, within) for n in range(within))])
        elif fits(hours, within):
            tickets += 1
            slots = sorted(slots + [(now + within, tickets)] * hours)
            out.append([tickets])
        else:
            out.append([0])
    return out


def nothing_is_negative(result: list[list[int]], calls: Any) -> bool:
    return all(min(reply) >= 0 for reply in result)


SPEC = Spec(
    title="Repair promises",
    description="A repair shop takes a job only if it can still keep every promised hour.",
    entry=run_workshop,
    inputs=st.tuples(
        st.lists(
            st.tuples(
                st.sampled_from(["job", "job", "work"]), st.integers(1, 5), st.integers(2, 10)
            ),
            min_size=3,
            max_size=9,
        )
    ),
    examples=[
        (([("job", 4, 6), ("job", 3, 3), ("job", 2, 3)],), [[1], [0], [2]]),
        (([("job", 4, 9), ("job", 1, 2), ("work", 3, 5)],), [[1], [2], [2, 4]]),
        (([("work", 2, 4)],), [[4]]),
    ],
    oracle=hour_by_hour,
    properties=[nothing_is_negative],
    names={
        "run_workshop": ["play_workshop", "workshop_log"],
        "deadlines": ["checkpoints", "horizons"],
        "finished": ["completed", "handed_back"],
        "spent": ["worked", "effort"],
        "replies": ["results", "answers"],
    },
)
