import sqlite3

LEASE_TICKS = 3


class JobQueue:
    """Workers lease jobs for three ticks of a clock. A refused call raises ValueError."""

    def __init__(self) -> None:
        self.now = 0
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE jobs (name TEXT, holder TEXT, until INTEGER)")

    def tick(self, ticks: int) -> int:
        """Move the clock on, and return the number of jobs that are then under lease."""
        self.now += ticks
        leased = self.db.execute(f"SELECT COUNT(*) FROM jobs WHERE until > {self.now:d}")
        return int(leased.fetchone()[0])

    def queued(self, task: str) -> bool:
        """Tell whether the job is in the queue, leased or not."""
        return bool(self.db.execute("SELECT 1 FROM jobs WHERE name = ?", (task,)).fetchall())

    def holder_of(self, task: str) -> str | None:
        """Return the worker whose lease on the job has not run out, or None."""
        lease = self.db.execute("SELECT holder, until FROM jobs WHERE name = ?", (task,)).fetchone()
        return lease[0] if lease and lease[1] > self.now else None

    def push(self, task: str) -> None:
        """Add a job that is not in the queue."""
        if self.queued(task):
            raise ValueError("the job is queued already")
        self.db.execute("INSERT INTO jobs VALUES (?, '', 0)", (task,))

    def take(self, task: str, node: str) -> None:
        """Lease a queued job that nobody holds to the worker `node`."""
        if not self.queued(task) or self.holder_of(task) is not None:
            raise ValueError("the job is not available")
        self.db.execute("UPDATE jobs SET holder = ? WHERE name = ?", (node, task))
        self._extend(task)

    def renew(self, task: str, node: str) -> None:
        """Restart the lease, which `node` must still hold."""
        if self.holder_of(task) != node:
            raise ValueError("the lease is lost")
        self._extend(task)

    def complete(self, task: str, node: str) -> None:
        """Remove a finished job. It is refused unless `node` still holds the lease."""
        if self.holder_of(task) != node:
            raise ValueError("the job is not this worker's")
        self.db.execute("DELETE FROM jobs WHERE name = ?", (task,))

    def cancel(self, task: str) -> int:
        """Remove a job unless it is under lease, and return how many were removed."""
        if self.holder_of(task) is not None:
            raise ValueError("the job is running")
        return self.db.execute("DELETE FROM jobs WHERE name = ?", (task,)).rowcount

    def _extend(self, task: str) -> None:
        """Let the job's lease end three ticks from now."""
        end = self.now + LEASE_TICKS
        self.db.execute(f"UPDATE jobs SET until = {end:d} WHERE name = ?", (task,))


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Countdowns:
    def __init__(self) -> None:
        self.jobs: set[str] = set()
        self.leases: dict[str, tuple[str, int]] = {}

    def tick(self, ticks: int) -> int:
        self.leases = {j: (who, n - ticks) for j, (who, n) in self.leases.items() if n > ticks}
        return len(self.leases)

    def holder_of(self, job: str) -> str | None:
        return self.leases.get(job, (None, 0))[0]

    def push(self, job: str) -> None:
        require(job not in self.jobs)
        self.jobs.add(job)

    def take(self, job: str, who: str) -> None:
        require(job in self.jobs - set(self.leases))
        self.leases[job] = who, 3

    def renew(self, job: str, who: str) -> None:
        require(self.holder_of(job) == who)
        self.leases[job] = who, 3

    def complete(self, job: str, who: str) -> None:
        require(self.holder_of(job) == who)
        del self.leases[job]
        self.jobs.remove(job)

    def cancel(self, job: str) -> int:
        require(job not in self.leases)
        count = int(job in self.jobs)
        self.jobs.discard(job)
        return count


jobs, workers = texts("sync"), texts("w1")

SPEC = Spec(
    title="Job leases",
    description="A queue lends each job to one worker at a time, until the lease runs out.",
    entry=JobQueue,
    inputs=call_lists(
        push=(jobs,),
        take=(jobs, workers),
        renew=(jobs, workers),
        complete=(jobs, workers),
        cancel=(jobs,),
        tick=((1, 2, 3),),
        holder_of=(jobs,),
    ),
    examples=[
        example(
            ("push", "a", None),
            ("take", "a", "w1", None),
            ("tick", 2, 1),
            ("renew", "a", "w1", None),
            ("tick", 2, 1),
            ("complete", "a", "w1", None),
        ),
        example(
            ("push", "a", None),
            ("take", "a", "w1", None),
            ("cancel", "a", REFUSED),
            ("tick", 3, 0),
            ("complete", "a", "w1", REFUSED),
            ("cancel", "a", 1),
        ),
    ],
    oracle=player(Countdowns),
    names={
        "JobQueue": ["WorkQueue", "Dispatcher"],
        "task": ["job", "key"],
        "node": ["worker", "runner"],
        "lease": ["row", "held"],
        "end": ["expiry", "deadline"],
    },
)
