from dataclasses import dataclass
from fractions import Fraction


@dataclass
class Beaker:
    """Millilitres of solution, and the exact milligrams of salt dissolved in it."""

    volume: int
    salt: Fraction


def pour(source: Beaker, target: Beaker, wanted: int, capacity: int) -> None:
    """Move `wanted` millilitres, with their share of the salt, from `source` to `target`.

    Less is moved if `source` runs dry or `target` reaches `capacity` first.
    """
    moved = min(wanted, source.volume, capacity - target.volume)
    if moved == 0:
        return
    carried = source.salt * moved / source.volume
    source.volume -= moved
    source.salt -= carried
    target.volume += moved
    target.salt += carried


def strength(beaker: Beaker) -> int:
    """Return the milligrams of salt per litre, rounded down, or 0 for an empty `beaker`."""
    if beaker.volume == 0:
        return 0
    return beaker.salt * 1000 // beaker.volume


def mix(
    stock: list[tuple[int, int]], pours: list[tuple[int, int, int]], capacity: int
) -> list[tuple[int, int]]:
    """Return each beaker's (millilitres, `strength`) after the `pours`, made in order.

    `stock` gives each beaker's (millilitres, milligrams of salt) at the start, with from 1 to
    `capacity` millilitres. A pour is (source index, another index, millilitres wanted).
    """
    beakers = [Beaker(volume, Fraction(salt)) for volume, salt in stock]
    for source, target, wanted in pours:
        pour(beakers[source], beakers[target], wanted, capacity)
    return [(beaker.volume, strength(beaker)) for beaker in beakers]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def drop_by_drop(
    stock: list[tuple[int, int]], pours: list[tuple[int, int, int]], capacity: int
) -> list[tuple[int, int]]:
    drops = [[Fraction(1000 * salt, volume)] * volume for volume, salt in stock]
    for source, target, wanted in pours:
        for _ in range(wanted):
            if drops[source] and len(drops[target]) < capacity:
                drops[target].append(drops[source].pop())
        size = len(drops[target])
        drops[target] = [Fraction(sum(drops[target]), max(1, size))] * size
    return [(len(held), int(held[0]) if held else 0) for held in drops]


contents = st.tuples(st.sampled_from([10, 20, 30, 40]), st.integers(0, 20))
transfer = st.builds(
    lambda order, wanted: (order[0], order[1], wanted),
    st.permutations([0, 1, 2]),
    st.sampled_from([5, 10, 20, 30]),
)

SPEC = Spec(
    title="Salt solutions",
    description="A chemistry class predicts what each beaker holds after a series of pours.",
    entry=mix,
    inputs=st.tuples(
        st.lists(contents, min_size=3, max_size=3),
        st.lists(transfer, min_size=1, max_size=4),
        st.sampled_from([40, 50, 100]),
    ),
    examples=[
        (([(30, 10)], [], 50), [(30, 333)]),
        (([(40, 8), (10, 0)], [(0, 1, 10)], 50), [(30, 200), (20, 100)]),
        (([(40, 20), (40, 0)], [(0, 1, 30)], 50), [(30, 500), (50, 100)]),
    ],
    oracle=drop_by_drop,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="hard",
        flaws=[
            Flaw("variable_error", "source.salt * moved", "source.salt * wanted"),
            Flaw("edge_case", "    if moved == 0:\n        return\n", ""),
        ],
    ),
)
