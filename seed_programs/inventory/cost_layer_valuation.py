from collections import deque

Layers = deque[tuple[int, int]]


def issue(layers: Layers, units: int) -> list[tuple[int, int]]:
    """Remove `units` from the front of the (units, unit cost) `layers`, and return them."""
    consumed = []
    while units > 0:
        size, cost = layers.popleft()
        if size > units:
            layers.appendleft((size - units, cost))
            size = units
        consumed.append((size, cost))
        units -= size
    return consumed


def take_back(layers: Layers, sold: list[tuple[int, int]], units: int) -> None:
    """Move up to `units` of the last units `sold` back to the front of `layers`.

    They keep their cost and regain their old order. Units beyond those sold are ignored.
    """
    while units > 0 and sold:
        size, cost = sold.pop()
        returned = min(size, units)
        layers.appendleft((returned, cost))
        if returned < size:
            sold.append((size - returned, cost))
        units -= returned


def value_stock(moves: list[tuple[str, int, int]], market_price: int) -> tuple[int, int, int]:
    """Return (cost of goods sold, closing stock value, units short) after the `moves`.

    Stock starts empty. ("buy", units, unit cost) adds a layer at the back. ("sell", units, 0)
    takes the oldest units first; those it cannot get count as short, and are never delivered.
    ("return", units, 0) undoes the sale of the units sold last, which then no longer count as
    sold. Each unit in closing stock is worth its cost or `market_price`, whichever is lower.
    """
    layers: Layers = deque()
    sold: list[tuple[int, int]] = []
    short = 0
    for kind, units, unit_cost in moves:
        if kind == "buy":
            layers.append((units, unit_cost))
        elif kind == "sell":
            deliverable = min(units, sum(size for size, _ in layers))
            short += units - deliverable
            sold.extend(issue(layers, deliverable))
        else:
            take_back(layers, sold, units)
    closing = sum(size * min(cost, market_price) for size, cost in layers)
    return sum(size * cost for size, cost in sold), closing, short


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def move_a_cursor(moves: list[tuple[str, int, int]], market_price: int) -> tuple[int, int, int]:
    tape: list[int] = []
    cursor = missed = 0
    for verb, n, each in moves:
        tape += [each] * n * (verb == "buy")
        cursor += n * {"buy": 0, "sell": 1, "return": -1}[verb]
        missed += max(0, cursor - len(tape))
        cursor = max(0, min(cursor, len(tape)))
    return sum(tape[:cursor]), sum(min(c, market_price) for c in tape[cursor:]), missed


def no_value_is_created(result: Any, moves: Any, market_price: int) -> bool:
    return bool(result[0] + result[1] <= sum(n * each for _, n, each in moves))


buying = st.tuples(st.just("buy"), st.integers(1, 6), st.integers(1, 12))
any_move = st.one_of(
    buying,
    st.tuples(st.just("sell"), st.integers(1, 8), st.just(0)),
    st.tuples(st.just("return"), st.integers(1, 5), st.just(0)),
)

SPEC = Spec(
    title="Stock valuation by cost layers",
    description="An accountant values stock first in, first out, with returns and write-downs.",
    entry=value_stock,
    inputs=st.tuples(
        st.builds(
            lambda a, b: a + b,
            st.lists(buying, max_size=2),
            st.lists(any_move, min_size=2, max_size=8),
        ),
        st.integers(4, 12),
    ),
    examples=[
        (([("buy", 2, 5), ("buy", 3, 9), ("sell", 3, 0)], 7), (19, 14, 0)),
        (([("buy", 2, 5), ("buy", 1, 9), ("sell", 5, 0), ("return", 2, 0)], 12), (5, 14, 2)),
        (([("return", 2, 0), ("sell", 1, 0)], 5), (0, 0, 1)),
    ],
    oracle=move_a_cursor,
    properties=[no_value_is_created],
    names={
        "value_stock": ["fifo_valuation", "close_stock_ledger"],
        "moves": ["movements", "transactions"],
        "market_price": ["resale_value", "ceiling"],
        "consumed": ["parts", "drawn"],
        "deliverable": ["shipped", "fulfilled"],
        "closing": ["stock_value", "on_hand_value"],
    },
)
