import math
from fractions import Fraction


def quota_blocks(quota: str, block_size: int) -> int:
    """Return how many blocks of `block_size` bytes hold `quota`, rounding up.

    `quota` is an exact decimal number of bytes, optionally followed by K (1000 times) or
    M (1000 times K) in either case. A final "i" after that letter makes each step 1024.
    """
    step = 1000
    if quota.endswith("i"):
        step = 1024
        quota = quota[:-1]
    exponent = "KM".find(quota[-1].upper()) + 1
    number = quota[:-1] if exponent else quota
    size: Fraction = Fraction(number) * step**exponent
    return math.ceil(size / block_size)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def in_hundredths(quota: str, block_size: int) -> int:
    figure = quota.rstrip("KMkmi")
    worth = {"": 1, "k": 10**3, "m": 10**6, "ki": 2**10, "mi": 2**20}[quota[len(figure) :].lower()]
    whole, _, decimals = figure.partition(".")
    blocks, spare = divmod(int(whole + decimals.ljust(2, "0")) * worth, 100 * block_size)
    return blocks + (spare > 0)


def zero_needs_the_least(result: int, quota: str, block_size: int) -> bool:
    return result == 0 or any(digit in quota for digit in "123456789")


SPEC = Spec(
    title="Disk quota",
    description="Turns a size such as 1.5Mi from a quota file into disk blocks.",
    entry=quota_blocks,
    inputs=st.tuples(
        st.builds(
            "{}{}{}".format,
            st.integers(0, 40),
            st.sampled_from(["", ".5", ".25", ".1"]),
            st.sampled_from(["K", "", "M", "Ki", "Mi", "k", "m", "ki"]),
        ),
        st.sampled_from([512, 1, 8, 100, 1000, 4096]),
    ),
    examples=[(("1.5Ki", 512), 3), (("2k", 512), 4), (("17", 8), 3), (("1Mi", 1000), 1049)],
    oracle=in_hundredths,
    properties=[zero_needs_the_least],
    names={
        "quota_blocks": ["blocks_for", "size_in_blocks"],
        "block_size": ["block_bytes", "unit_size"],
        "step": ["base", "multiplier"],
        "exponent": ["power", "scale"],
        "size": ["byte_count", "amount"],
    },
    variants=[
        Variant(
            replace={
                "hold `quota`, rounding up": "fit in `quota`, rounding down",
                "math.ceil": "math.floor",
                "blocks + (spare > 0)": "blocks",
            },
            examples=[(("2k", 512), 3), (("17", 8), 2), (("1.5Ki", 512), 3)],
        ),
        Variant(
            replace={
                "rounding up.": "rounding up, plus 1 spare.",
                "math.ceil(size / block_size)": "math.ceil(size / block_size) + 1",
                "blocks + (spare > 0)": "blocks + (spare > 0) + 1",
                "result == 0 or": "result == 1 or",
            },
            examples=[(("1.5Ki", 512), 4), (("2k", 512), 5), (("0", 8), 1)],
        ),
    ],
)
