from itertools import cycle


def check_letter(voucher: str) -> str:
    """Return the check letter of `voucher`, a string of digits and dashes.

    Dashes are skipped. From the right, the digits are weighted 3, 7, 1 in turn, repeating.
    The weighted sum modulo 11 is an index into "ABCDEFGHJKL".
    Raise ValueError if there are fewer than 3 digits.
    """
    digits = voucher.replace("-", "")
    if len(digits) < 3:
        raise ValueError("voucher number too short")
    total = 0
    for digit, weight in zip(reversed(digits), cycle((3, 7, 1))):
        total += int(digit) * weight
    return "ABCDEFGHJKL"[total % 11]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def by_thousands(voucher: str) -> str:
    if sum(c.isdigit() for c in voucher) < 3:
        raise ValueError
    units, tens, hundreds = 3, 7, 1
    number, total = int("".join(voucher.split("-"))), 0
    while number:
        number, group = divmod(number, 1000)
        total += group % 10 * units + group // 10 % 10 * tens + group // 100 * hundreds
    return [c for c in map(chr, range(65, 77)) if c != "I"][total % 11]


def is_one_clear_letter(letter: str, voucher: str) -> bool:
    return len(letter) == 1 and letter != "I"


SPEC = Spec(
    title="Voucher check letter",
    description="A letter printed after a voucher number catches typing mistakes.",
    entry=check_letter,
    inputs=st.tuples(st.text("0123456789-", min_size=2, max_size=10)),
    examples=[(("1-23",), "C"), (("1000",), "D"), (("4-2",), ValueError)],
    oracle=by_thousands,
    properties=[is_one_clear_letter],
    names={
        "check_letter": ["control_letter", "voucher_suffix"],
        "voucher": ["code", "serial"],
        "digits": ["figures", "bare"],
        "total": ["checksum", "weighted_sum"],
        "weight": ["factor", "multiplier"],
    },
    variants=[
        Variant(
            replace={"3, 7, 1": "2, 5, 9"},
            examples=[(("1-23",), "D"), (("1000",), "C")],
        ),
        Variant(
            replace={"fewer than 3": "fewer than 4", ") < 3:": ") < 4:"},
            examples=[(("1-23",), ValueError), (("1000",), "D")],
        ),
    ],
)
