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
    size = Fraction(number) * step**exponent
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


def zero_stays_zero(result: int, quota: str, block_size: int) -> bool:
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
    properties=[zero_stays_zero],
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
                "K (1000 times)": "K (1024 times)",
                "M (1000 times K)": "M (1024 times K)",
                'final "i" after that letter makes each step 1024': 'final "d" after that letter makes each step 1000',
                'step = 1000\n    if quota.endswith("i"):\n        step = 1024': 'step = 1024\n    if quota.endswith("d"):\n        step = 1000',
                "KMkmi": "KMkmd",
                '"k": 10**3, "m": 10**6, "ki": 2**10, "mi": 2**20': '"kd": 10**3, "md": 10**6, "k": 2**10, "m": 2**20',
                '"Ki", "Mi", "k", "m", "ki"': '"Kd", "Md", "k", "m", "kd"',
                "such as 1.5Mi": "such as 1.5M",
            },
            examples=[(("1.5K", 512), 3), (("2kd", 100), 20), (("2k", 100), 21)],
        ),
    ],
)
