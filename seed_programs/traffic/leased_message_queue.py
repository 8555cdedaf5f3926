from dataclasses import dataclass


@dataclass
class Message:
    """A queued message, which can be received at or after the time `visible_at`."""

    number: int
    visible_at: int
    deliveries: int = 0


class LeaseQueue:
    """A queue that hides a received message for a while, and offers it again unless acked."""

    def __init__(self) -> None:
        """Start empty."""
        self.messages: list[Message] = []
        self.sent = 0

    def send(self, now: int, delay: int) -> int:
        """Add a message that is visible from `now` + `delay`. Return its number: 1, 2, 3..."""
        self.sent += 1
        self.messages.append(Message(self.sent, now + delay))
        return self.sent

    def receive(self, now: int, lease: int) -> int:
        """Deliver the lowest-numbered visible message and return its number, or 0 if none.

        It is hidden until `now` + `lease` * its deliveries so far, this one included.
        A message is delivered at most 2 times.
        """
        for message in self.messages:
            if message.visible_at <= now and message.deliveries < 2:
                message.deliveries += 1
                message.visible_at = now + lease * message.deliveries
                return message.number
        return 0

    def ack(self, now: int, number: int) -> int:
        """Delete a message that has been delivered and is still hidden.

        Return how often it was delivered. If `number` is no such message, return 0.
        """
        for message in self.messages:
            if message.number == number and message.deliveries and now < message.visible_at:
                self.messages.remove(message)
                return message.deliveries
        return 0


def play_queue(calls: list[tuple[str, int]]) -> list[int]:
    """Return the results of ("send", delay), ("receive", lease) and ("ack", number) calls.

    Each call happens at the time that equals its index in `calls`.
    """
    queue = LeaseQueue()
    methods = {"send": queue.send, "receive": queue.receive, "ack": queue.ack}
    results = []
    for tick, (action, argument) in enumerate(calls):
        results.append(methods[action](tick, argument))
    return results


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def from_the_log(calls: list[tuple[str, int]]) -> list[int]:
    log: list[int] = []

    def leases(number: int) -> list[int]:
        return [t for t, r in enumerate(log) if calls[t][0] == "receive" and r == number]

    def hidden(number: int) -> bool:
        return any(len(log) < t + calls[t][1] * n for n, t in enumerate(leases(number), 1))

    for now, (action, argument) in enumerate(calls):
        due = [t + d for t, (a, d) in enumerate(calls[:now]) if a == "send"]
        gone = {calls[t][1] for t, r in enumerate(log) if calls[t][0] == "ack" and r}
        live = [n for n, t in enumerate(due, 1) if t <= now and n not in gone]
        if action == "send":
            log.append(len(due) + 1)
        elif action == "receive":
            log.append(min((n for n in live if not hidden(n) and len(leases(n)) < 2), default=0))
        else:
            log.append(len(leases(argument)) if argument in live and hidden(argument) else 0)
    return log


def at_most_two_deliveries(results: list[int], calls: list[tuple[str, int]]) -> bool:
    got = [r for r, (action, _) in zip(results, calls, strict=True) if action == "receive" and r]
    return all(got.count(number) <= 2 for number in got)


sending = st.tuples(st.just("send"), st.integers(0, 3))
receiving = st.tuples(st.just("receive"), st.integers(1, 3))
acking = st.tuples(st.just("ack"), st.integers(1, 2))

SPEC = Spec(
    title="Leased message queue",
    description="Workers borrow messages from a queue, and must acknowledge them in time.",
    entry=play_queue,
    inputs=st.tuples(
        st.builds(
            lambda first, rounds: first + [call for calls in rounds for call in calls],
            st.lists(sending, min_size=1, max_size=2),
            st.lists(st.tuples(receiving, sending | receiving | acking), min_size=1, max_size=5),
        )
    ),
    examples=[
        (([("send", 0), ("receive", 2), ("ack", 1), ("receive", 1)],), [1, 1, 1, 0]),
        (([("send", 0), ("receive", 1), ("ack", 1), ("receive", 1), ("ack", 1)],), [1, 1, 0, 1, 2]),
        (([("send", 3), ("send", 0), ("receive", 3), ("receive", 1)],), [1, 2, 2, 1]),
    ],
    oracle=from_the_log,
    properties=[at_most_two_deliveries],
    names={
        "play_queue": ["run_queue", "queue_results"],
        "calls": ["operations", "script"],
        "lease": ["timeout", "hold_time"],
        "methods": ["handlers", "dispatch"],
        "tick": ["clock", "moment"],
    },
)
