def ticket_code(number: int, syllables: int) -> str:
    """Spell `number` (0 or more) in base 15, most significant syllable first.

    Digit d is the consonant "bdkmt"[d // 3] and then the vowel "aio"[d % 3].
    Leading zero digits pad the code to at least `syllables` (1 or more) syllables,
    which are joined by "-".
    """
    higher, digit = divmod(number, 15)
    consonant, vowel = divmod(digit, 3)
    sound = "bdkmt"[consonant] + "aio"[vowel]
    if higher == 0 and syllables <= 1:
        return sound
    return ticket_code(higher, syllables - 1) + "-" + sound


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec

TABLE = [c + v for c in "bdkmt" for v in "aio"]


def by_powers(number: int, syllables: int) -> str:
    size = next(n for n in range(syllables, 20) if 15**n > number)
    return "-".join(TABLE[number // 15**n % 15] for n in reversed(range(size)))


def reads_back(code: str, number: int, syllables: int) -> bool:
    return number == sum(TABLE.index(s) * 15**n for n, s in enumerate(code.split("-")[::-1]))


SPEC = Spec(
    title="Pronounceable ticket code",
    description="A help desk turns ticket numbers into codes that are easy to say on the phone.",
    entry=ticket_code,
    inputs=st.tuples(st.integers(0, 250) | st.integers(0, 60_000), st.integers(1, 4)),
    examples=[((0, 1), "ba"), ((29, 1), "bi-to"), ((4, 3), "ba-ba-di")],
    oracle=by_powers,
    properties=[reads_back],
    names={
        "ticket_code": ["spoken_code", "spell_ticket"],
        "number": ["ticket", "serial"],
        "syllables": ["min_length", "width"],
        "higher": ["rest", "quotient"],
        "sound": ["last", "ending"],
    },
)
