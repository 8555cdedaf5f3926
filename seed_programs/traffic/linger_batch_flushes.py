from collections.abc import Iterator


def flushes(
    messages: list[tuple[int, int]],
    limit: int,
    linger: int,
) -> Iterator[tuple[int, int]]:
    """Yield (time sent, bytes) for each batch, by the rules of `plan_batches`."""
    load = 0
    due = 0
    for moment, size in messages:
        if load and (due <= moment or load + size > limit):
            yield min(due, moment), load
            load = 0
        if load == 0:
            due = moment + linger
        load += size
        if load >= limit:
            yield moment, load
            load = 0
    if load:
        yield due, load


def plan_batches(
    messages: list[tuple[int, int]],
    limit: int,
    linger: int,
) -> list[tuple[int, int]]:
    """Return (time sent, bytes) for each batch of the time-ordered (time, size) `messages`.

    A batch is sent `linger` after its first message, and a message arriving at that very
    time misses it. It is sent earlier, at a message's arrival, if that message would take it
    past `limit` bytes (the message starts the next batch), or once it holds `limit` or more.
    Sizes, `limit` and `linger` are positive.
    """
    return list(flushes(messages, limit, linger))


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def longest_prefixes(messages: list[Any], limit: int, linger: int) -> list[tuple[int, int]]:
    sent = []
    while messages:
        due = messages[0][0] + linger
        totals = [sum(s for _, s in messages[: n + 1]) for n in range(len(messages))]
        fits = [
            n
            for n, (moment, _) in enumerate(messages)
            if not (due <= moment) and totals[n] <= limit
        ]
        last = max(fits, default=0)
        trigger = last if totals[last] >= limit else last + 1
        sent.append((min([due] + [t for t, _ in messages[trigger:]]), totals[last]))
        messages = messages[last + 1 :]
    return sent


def no_byte_is_lost(sent: list[Any], messages: list[Any], limit: int, linger: int) -> bool:
    return bool(sum(s for _, s in sent) == sum(s for _, s in messages))


SPEC = Spec(
    title="Lingering batches",
    description="A producer holds messages back briefly so that it can send them in batches.",
    entry=plan_batches,
    inputs=st.tuples(
        st.lists(st.tuples(st.integers(0, 16), st.integers(1, 7)), max_size=9).map(
            lambda drawn: sorted(drawn, key=lambda m: m[0])
        ),
        st.integers(5, 14),
        st.integers(1, 6),
    ),
    examples=[
        (([(0, 2), (1, 3), (4, 1)], 10, 4), [(4, 5), (8, 1)]),
        (([(0, 4), (1, 4), (2, 2)], 6, 5), [(1, 4), (2, 6)]),
        (([(3, 7)], 5, 2), [(3, 7)]),
    ],
    oracle=longest_prefixes,
    properties=[no_byte_is_lost],
    names={
        "plan_batches": ["batch_sends", "send_plan"],
        "flushes": ["emit", "batches"],
        "limit": ["cap", "quota"],
        "load": ["buffered", "held"],
        "due": ["deadline", "send_at"],
    },
    variants=[
        Variant(
            replace={"time misses it": "time may join it", "due <= moment": "due < moment"},
            examples=[(([(0, 2), (1, 3), (4, 1)], 10, 4), [(4, 6)]), (([(3, 7)], 5, 2), [(3, 7)])],
        ),
        Variant(
            replace={
                "is sent `linger` after": "is sent twice `linger` after",
                "+ linger": "+ 2 * linger",
            },
            examples=[(([(0, 2), (1, 3), (4, 1)], 10, 4), [(8, 6)]), (([(3, 1)], 5, 2), [(7, 1)])],
        ),
    ],
)
