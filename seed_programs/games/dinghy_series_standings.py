def race_scores(finishers: str, fleet: list[str]) -> dict[str, int]:
    """Return every boat's score in one race. Lower is better.

    `finishers` lists boats in finishing order, with a disqualified boat in lower case. The
    others score 1, 2, 3 and so on, as if it had not sailed. A boat that is not listed scores
    the size of the fleet plus 1, and a disqualified one the size of the fleet plus 2.
    """
    scores = dict.fromkeys(fleet, len(fleet) + 1)
    place = 1
    for letter in finishers:
        if letter.islower():
            scores[letter.upper()] = len(fleet) + 2
        else:
            scores[letter] = place
            place += 1
    return scores


def net_total(card: list[int], fleet_size: int) -> int:
    """Return the sum of a boat's race scores after discards.

    A boat discards one score for every full 3 races, its worst ones. A disqualification is
    never discarded, so a boat may have fewer scores to discard than it is allowed.
    """
    allowed = len(card) // 3
    droppable = sorted((score for score in card if score <= fleet_size + 1), reverse=True)
    return sum(card) - sum(droppable[:allowed])


def series_standings(fleet: list[str], races: list[str]) -> list[tuple[str, int]]:
    """Return (boat, net total) for the whole `fleet` of capital letters, lowest total first.

    A race with fewer than 2 boats listed is abandoned and counts for nothing. Level boats are
    separated by most race wins, then by the better score in the latest race in which their
    scores differ (discarded or not), then alphabetically. The arguments are not changed.
    """
    cards: dict[str, list[int]] = {boat: [] for boat in fleet}
    for race in races:
        if len(race) < 2:
            continue
        for boat, score in race_scores(race, fleet).items():
            cards[boat].append(score)
    totals = {boat: net_total(card, len(fleet)) for boat, card in cards.items()}

    def merit(boat: str) -> tuple[int, int, list[int], str]:
        """Return the sort key of `boat`, smallest for the series winner."""
        return totals[boat], -cards[boat].count(1), cards[boat][::-1], boat

    return [(boat, totals[boat]) for boat in sorted(fleet, key=merit)]


# ---- spec ----
from itertools import combinations
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def try_every_discard(fleet: list[str], races: list[str]) -> list[tuple[str, int]]:
    n, rows = len(fleet), []
    sailed = [race for race in reversed(races) if not len(race) < 2]
    for b in fleet:
        marks = [
            [*filter(str.isupper, r)].index(b) + 1 if b in r else n + 1 + (b in r.upper())
            for r in sailed
        ]
        drops = [
            c for k in range(len(sailed) // 3 + 1) for c in combinations(marks, k) if n + 2 not in c
        ]
        rows.append((min(sum(marks) - sum(c) for c in drops), sum(m > 1 for m in marks), marks, b))
    return [(row[3], row[0]) for row in sorted(rows)]


def ranks_the_whole_fleet(result: Any, fleet: list[str], races: list[str]) -> bool:
    nets = [net for _, net in result]
    return sorted(b for b, _ in result) == sorted(fleet) and nets == sorted(nets)


def sail(order: list[str], starters: int, flagged: int) -> str:
    return "".join(b.lower() if i == flagged else b for i, b in enumerate(order[:starters]))


def regattas(boats: str) -> Any:
    heats = st.builds(
        sail,
        st.permutations(boats),
        st.sampled_from([4, 3, 3, 2, 2, 1]),
        st.sampled_from([9, 9, 9, 0, 1, 2]),
    )
    return st.tuples(st.permutations(boats), st.lists(heats, min_size=1, max_size=8))


SPEC = Spec(
    title="Dinghy series standings",
    description="A sailing club scores a series on low points, with discards for bad days.",
    entry=series_standings,
    inputs=st.sampled_from(["ABC", "ABCD"]).flatmap(regattas),
    examples=[
        ((["A", "B", "C"], ["ABC", "BAC"]), [("B", 3), ("A", 3), ("C", 6)]),
        ((["A", "B", "C"], ["aBC", "AB", "CAB"]), [("C", 3), ("B", 3), ("A", 6)]),
        ((["C", "A", "B"], ["B"]), [("A", 0), ("B", 0), ("C", 0)]),
    ],
    oracle=try_every_discard,
    properties=[ranks_the_whole_fleet],
    keeps_arguments=True,
    names={
        "series_standings": ["series_table", "score_series"],
        "finishers": ["finish_order", "arrivals"],
        "droppable": ["discardable", "worst_first"],
        "merit": ["rank_key", "standing"],
        "net_total": ["after_discards", "counted_sum"],
    },
    variants=[
        Variant(
            replace={"every full 3 races": "every full 2 races", "// 3": "// 2"},
            examples=[
                ((["A", "B", "C"], ["ABC", "BAC"]), [("B", 1), ("A", 1), ("C", 3)]),
                ((["A", "B", "C"], ["aBC", "AB", "CAB"]), [("C", 3), ("B", 3), ("A", 6)]),
                ((["C", "A", "B"], ["B"]), [("A", 0), ("B", 0), ("C", 0)]),
            ],
        ),
        Variant(
            replace={"fewer than 2 boats": "fewer than 3 boats", "len(race) < 2": "len(race) < 3"},
            examples=[
                ((["A", "B", "C"], ["ABC", "BAC"]), [("B", 3), ("A", 3), ("C", 6)]),
                ((["A", "B", "C"], ["aBC", "AB", "CAB"]), [("C", 3), ("B", 4), ("A", 7)]),
                ((["C", "A", "B"], ["BC"]), [("A", 0), ("B", 0), ("C", 0)]),
            ],
        ),
    ],
)
