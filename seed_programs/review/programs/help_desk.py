import sqlite3

MAX_LOAD = 2
ORDERS = {"oldest": "rowid", "subject": "subject"}


class HelpDesk:
    """Tickets go from "new" to "assigned" to "closed". A refused call raises ValueError."""

    def __init__(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.db.execute("CREATE TABLE tickets (subject TEXT, status TEXT, agent TEXT)")

    def file(self, topic: str) -> None:
        """Open a ticket. No two tickets, closed ones included, may share a `topic`."""
        if self.status_of(topic) is not None:
            raise ValueError("there is such a ticket already")
        self.db.execute("INSERT INTO tickets VALUES (?, 'new', NULL)", (topic,))

    def assign(self, topic: str, worker: str) -> None:
        """Give a new ticket to `worker`, who may have at most two assigned at a time."""
        if self.status_of(topic) != "new":
            raise ValueError("only a new ticket can be assigned")
        if len(self.workload(worker, "oldest")) >= MAX_LOAD:
            raise ValueError("the agent is busy")
        self.db.execute("UPDATE tickets SET agent = ? WHERE subject = ?", (worker, topic))
        self._move(topic, "assigned")

    def close(self, topic: str, worker: str) -> None:
        """Close an assigned ticket. Only the agent who has it may do that."""
        if topic not in self.workload(worker, "oldest"):
            raise ValueError("the ticket is not with this agent")
        self._move(topic, "closed")

    def reopen(self, topic: str) -> None:
        """Make a closed ticket new again; any other is refused."""
        if self.status_of(topic) != "closed":
            raise ValueError("the ticket is not closed")
        self._move(topic, "new")

    def status_of(self, topic: str) -> str | None:
        """Return the ticket's status, or None if there is no such ticket."""
        hit = self.db.execute("SELECT status FROM tickets WHERE subject = ?", (topic,)).fetchone()
        return hit[0] if hit else None

    def workload(self, worker: str, order: str) -> list[str]:
        """List the tickets assigned to `worker`, by "subject" or else the oldest first."""
        tail = f"AND status = 'assigned' ORDER BY {ORDERS.get(order, 'rowid')}"
        cursor = self.db.execute(f"SELECT subject FROM tickets WHERE agent = ? {tail}", (worker,))
        return [entry[0] for entry in cursor]

    def _move(self, topic: str, target: str) -> None:
        """Set a ticket's status."""
        self.db.execute("UPDATE tickets SET status = ? WHERE subject = ?", (target, topic))


# ---- spec ----
from buglab.packs.review.calls import REFUSED, call_lists, example, player, require, texts
from buglab.spec import Spec


class Board:
    def __init__(self) -> None:
        self.tickets: dict[str, tuple[str, str]] = {}

    def status_of(self, topic: str) -> str | None:
        return self.tickets[topic][0] if topic in self.tickets else None

    def workload(self, who: str, order: str) -> list[str]:
        own = [topic for topic, held in self.tickets.items() if held == ("assigned", who)]
        return sorted(own) if order == "subject" else own

    def file(self, topic: str) -> None:
        require(topic not in self.tickets)
        self.tickets[topic] = "new", ""

    def assign(self, topic: str, who: str) -> None:
        require(self.status_of(topic) == "new" and len(self.workload(who, "")) < 2)
        self.tickets[topic] = "assigned", who

    def close(self, topic: str, who: str) -> None:
        require(self.tickets.get(topic) == ("assigned", who))
        self.tickets[topic] = "closed", ""

    def reopen(self, topic: str) -> None:
        require(self.tickets.get(topic) == ("closed", ""))
        self.tickets[topic] = "new", ""


topics, agents = texts("vpn", "mail"), texts("kim")

SPEC = Spec(
    title="Help desk",
    description="A help desk hands tickets to agents and keeps their workload bounded.",
    entry=HelpDesk,
    inputs=call_lists(
        file=(topics,),
        assign=(topics, agents),
        close=(topics, agents),
        reopen=(topics,),
        status_of=(topics,),
        workload=(agents, texts("subject")),
    ),
    examples=[
        example(
            ("file", "vpn", None),
            ("assign", "vpn", "kim", None),
            ("close", "vpn", "kim", None),
            ("reopen", "vpn", None),
            ("status_of", "vpn", "new"),
        ),
        example(
            ("file", "b", None),
            ("file", "a", None),
            ("file", "c", None),
            ("assign", "a", "k", None),
            ("assign", "b", "k", None),
            ("assign", "c", "k", REFUSED),
            ("workload", "k", "oldest", ["b", "a"]),
        ),
    ],
    oracle=player(Board),
    names={
        "HelpDesk": ["SupportDesk", "TicketQueue"],
        "topic": ["title", "issue"],
        "worker": ["staff", "owner"],
        "hit": ["row", "got"],
        "MAX_LOAD": ["MAX_OPEN", "AGENT_LIMIT"],
    },
)
