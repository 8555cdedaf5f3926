def trick_taker(cards: list[tuple[str, int]], trump: str, leader: int) -> int:
    """Return the seat that takes a trick of (suit, rank) `cards`, given in playing order.

    Each seat plays one card, starting at seat `leader` and counting up, cyclically. Rank 0 is
    a jester, which has no suit and loses to every other card; the first non-jester sets the led
    suit. The highest trump wins, else the highest of the led suit. Ties go to the earlier card.
    """
    led = next((suit for suit, rank in cards if rank > 0), None)
    powers = []
    for suit, rank in cards:
        powers.append((suit == trump, suit == led, rank) if rank > 0 else (False, False, 0))
    position = powers.index(max(powers))
    return (leader + position) % len(cards)


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def narrow_the_field(cards: list[tuple[str, int]], trump: str, leader: int) -> int:
    field = [i for i, card in enumerate(cards) if card[1]]
    for wanted in [trump] + [cards[i][0] for i in field[:1]]:
        field = [i for i in field if cards[i][0] == wanted] or field
    field = [i for i in field if all(cards[i][1] >= cards[j][1] for j in field)]
    seats: list[int] = [*range(leader, len(cards)), *range(leader)]
    field = field or list(range(len(cards)))
    return seats[min(field)]


def is_a_seat(seat: int, cards: Any, trump: str, leader: int) -> bool:
    return seat in range(len(cards))


SPEC = Spec(
    title="Trick with jesters",
    description="A card game uses several packs, so equal cards can meet. No trick is empty.",
    entry=trick_taker,
    inputs=st.tuples(
        st.lists(st.tuples(st.sampled_from("CHS"), st.integers(0, 4)), min_size=3, max_size=6),
        st.sampled_from("CDHS"),
        st.integers(0, 2),
    ),
    examples=[
        (([("H", 2), ("S", 4), ("H", 3)], "C", 2), 1),
        (([("C", 0), ("S", 1), ("H", 4)], "C", 0), 1),
        (([("H", 4), ("C", 1), ("C", 1)], "C", 0), 1),
        (([("H", 0), ("C", 0), ("S", 0)], "C", 2), 2),
    ],
    oracle=narrow_the_field,
    properties=[is_a_seat],
    names={
        "trick_taker": ["winning_seat", "who_takes"],
        "cards": ["plays", "table"],
        "leader": ["opener", "first_seat"],
        "powers": ["strengths", "weights"],
        "position": ["turn", "strongest"],
    },
    variants=[
        Variant(
            replace={
                "the earlier card": "the later card",
                "powers.index(max(powers))": "len(powers) - 1 - powers[::-1].index(max(powers))",
                "seats[min(": "seats[max(",
            },
            examples=[
                (([("H", 4), ("C", 1), ("C", 1)], "C", 0), 2),
                (([("H", 0), ("C", 0), ("S", 0)], "C", 2), 1),
                (([("H", 2), ("S", 4), ("H", 3)], "C", 2), 1),
            ],
        ),
        Variant(
            replace={
                "counting up": "counting down",
                "leader + position": "leader - position",
                "*range(leader, len(cards))": "*range(leader, -1, -1)",
                "*range(leader)]": "*range(len(cards) - 1, leader, -1)]",
            },
            examples=[
                (([("H", 2), ("S", 4), ("H", 3)], "C", 2), 0),
                (([("H", 4), ("C", 1), ("C", 1)], "C", 0), 2),
                (([("H", 0), ("C", 0), ("S", 0)], "C", 2), 2),
            ],
        ),
    ],
)
