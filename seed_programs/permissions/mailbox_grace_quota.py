class Mailbox:
    """Stored messages under a soft limit, which may be exceeded for a while, and a hard one."""

    def __init__(self, soft: int, hard: int) -> None:
        """Start empty, with `soft` at most `hard`."""
        self.soft = soft
        self.hard = hard
        self.sizes: dict[str, int] = {}
        self.over_since: int | None = None

    def settle(self, day: int) -> int:
        """Update the grace period after a change on `day`, and return the space used.

        The period starts on the day when use goes above the soft limit, and is forgotten as
        soon as use is at or below that limit.
        """
        used = sum(self.sizes.values())
        if used <= self.soft:
            self.over_since = None
        elif self.over_since is None:
            self.over_since = day
        return used

    def save(self, day: int, subject: str, size: int) -> int:
        """Store a message, replacing any with the same `subject`, and return the space used.

        A save that makes use grow raises OverflowError, and changes nothing, if use would be
        above the hard limit or if the grace period started at least 3 days ago.
        """
        growth = size - self.sizes.get(subject, 0)
        frozen = self.over_since is not None and day - self.over_since >= 3
        too_big = sum(self.sizes.values()) + growth > self.hard
        if growth > 0 and (frozen or too_big):
            raise OverflowError("mailbox is full")
        self.sizes[subject] = size
        return self.settle(day)

    def delete(self, day: int, subject: str) -> int:
        """Remove a message and return the space used. Raise KeyError if there is none."""
        del self.sizes[subject]
        return self.settle(day)


def run_mailbox(soft: int, hard: int, calls: list[tuple[int, str, int]]) -> list[int | str]:
    """Play `calls`, in day order, on a new mailbox and return the result of each.

    A call (day, subject, size) is a save if the size is positive and a deletion if it is 0.
    Its result is the space used, "full" for a refused save, or "missing" for the deletion of
    an unknown message.
    """
    box = Mailbox(soft, hard)
    results: list[int | str] = []
    for day, subject, size in calls:
        try:
            results.append(box.save(day, subject, size) if size else box.delete(day, subject))
        except OverflowError:
            results.append("full")
        except KeyError:
            results.append("missing")
    return results


# ---- spec ----
from itertools import takewhile
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def from_history(soft: int, hard: int, calls: list[tuple[int, str, int]]) -> list[Any]:
    stored = dict.fromkeys("abc", 0)
    log = [(0, 0)]
    out: list[Any] = []
    for when, label, n in calls:
        after = sum({**stored, label: n}.values())
        spell = takewhile(lambda row: row[1] > soft, reversed(log))
        if n == stored[label] == 0:
            out.append("missing")
        elif after > log[-1][1] and (after > hard or any(when - d >= 3 for d, _ in spell)):
            out.append("full")
        else:
            stored[label] = n
            log.append((when, after))
            out.append(after)
    return out


def hard_limit_holds(result: list[Any], soft: int, hard: int, calls: Any) -> bool:
    return all(r <= hard for r in result if isinstance(r, int))


SPEC = Spec(
    title="Mailbox quota with grace",
    description="A mail server lets users pass their soft quota for a few days only.",
    entry=run_mailbox,
    inputs=st.tuples(
        st.integers(1, 7),
        st.integers(7, 13),
        st.lists(
            st.tuples(st.integers(0, 10), st.sampled_from("abc"), st.integers(0, 6)),
            min_size=4,
            max_size=11,
        ).map(lambda rows: sorted(rows, key=lambda row: row[0])),
    ),
    examples=[
        ((4, 9, [(0, "a", 5), (2, "b", 1), (3, "c", 1)]), [5, 6, "full"]),
        ((4, 9, [(0, "a", 5), (7, "a", 4), (7, "b", 5), (7, "c", 1)]), [5, 4, 9, "full"]),
        ((4, 9, [(0, "a", 2), (1, "a", 0), (1, "a", 0)]), [2, 0, "missing"]),
    ],
    oracle=from_history,
    properties=[hard_limit_holds],
    names={
        "run_mailbox": ["play_mailbox", "replay_quota"],
        "subject": ["message_id", "heading"],
        "growth": ["increase", "delta"],
        "frozen": ["grace_over", "locked"],
        "used": ["occupied", "usage"],
    },
    variants=[
        Variant(
            replace={"at least 3 days": "more than 3 days", ">= 3": "> 3"},
            examples=[
                ((4, 9, [(0, "a", 5), (3, "b", 1), (4, "c", 1)]), [5, 6, "full"]),
                ((4, 9, [(0, "a", 0)]), ["missing"]),
            ],
        ),
        Variant(
            replace={"at least 3 days": "at least 2 days", ">= 3": ">= 2"},
            examples=[
                ((4, 9, [(0, "a", 5), (1, "b", 1), (2, "c", 1)]), [5, 6, "full"]),
                ((4, 9, [(0, "a", 0)]), ["missing"]),
            ],
        ),
    ],
)
