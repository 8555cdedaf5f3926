Card = list[tuple[int, str]]


def best_height(card: Card) -> int:
    """Return the greatest height cleared on `card`, or 0 if none was."""
    return max((height for height, tries in card if tries.endswith("O")), default=0)


def countback(card: Card) -> tuple[int, int, int]:
    """Return the key of an athlete who cleared a height. The lower key is the better one.

    The greater best height wins, then fewer failures at that height, and then fewer failures
    at all heights up to and including it.
    """
    best = best_height(card)
    at_best = dict(card)[best].count("X")
    overall = sum(tries.count("X") for height, tries in card if height <= best)
    return -best, at_best, overall


def placings(cards: dict[str, Card]) -> list[tuple[int, str]]:
    """Return (place, athlete) pairs, ordered by `countback` and then by name.

    A card lists (height, tries) by rising height. Tries are written with "X" for a failure
    and "O" for a clearance, which ends them, or as "-" for a pass. Athletes who cleared
    nothing are left out. Those level on countback share a place, and the places that they
    use up are skipped, as in 1, 1, 3.
    """
    keys = {name: countback(card) for name, card in cards.items() if best_height(card) > 0}
    order = sorted(keys, key=lambda name: (keys[name], name))
    results = []
    place = 1
    for index, name in enumerate(order):
        if index > 0 and keys[name] != keys[order[index - 1]]:
            place = index + 1
        results.append((place, name))
    return results


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def count_who_did_better(cards: dict[str, Card]) -> list[tuple[int, str]]:
    merit = {}
    for name, card in cards.items():
        failures = 0
        for height, tries in card:
            failures += len(tries.strip("O-"))
            if "O" in tries:
                merit[name] = 1000 * height - 100 * len(tries) - failures
    return sorted((1 + sum(m > merit[name] for m in merit.values()), name) for name in merit)


scorecard = st.builds(
    lambda early, last: list(zip([180, 185, 190], [*early, last], strict=False)),
    st.lists(st.sampled_from(["O", "O", "XO", "XXO", "-"]), max_size=2),
    st.sampled_from(["XXX", "O", "XO", "X"]),
)

SPEC = Spec(
    title="High jump results",
    description="An athletics meeting places its high jumpers from the judges' cards.",
    entry=placings,
    inputs=st.tuples(
        st.dictionaries(st.sampled_from(["Ana", "Bev", "Cat", "Dee"]), scorecard, min_size=2)
    ),
    examples=[
        (
            ({"Ana": [(180, "O"), (185, "XXX")], "Bev": [(180, "-"), (185, "XO")]},),
            [(1, "Bev"), (2, "Ana")],
        ),
        (({"Cat": [(180, "XXX")], "Dee": [(180, "XXO")]},), [(1, "Dee")]),
        (
            ({"Bev": [(180, "O")], "Ana": [(180, "O")], "Cat": [(180, "XO")]},),
            [(1, "Ana"), (1, "Bev"), (3, "Cat")],
        ),
    ],
    oracle=count_who_did_better,
    curated=Curated(
        task_id="optimize_and_fix",
        difficulty="hard",
        flaws=[
            Flaw(
                "edge_case",
                '(height for height, tries in card if tries.endswith("O")), default=0',
                'height for height, tries in card if tries.endswith("O")',
            ),
            Flaw("logic_error", " in card if height <= best)", " in card)"),
            Flaw("variable_error", "place = index + 1", "place += 1"),
        ],
    ),
)
