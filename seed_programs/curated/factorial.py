def factorial(n: int) -> int:
    """Return the product of the whole numbers from 1 to `n`, which is 1 when `n` is 0.

    `n` is at most 100. Raise ValueError if it is negative.
    """
    if n < 0:
        raise ValueError("n cannot be negative")
    if n == 0:
        return 1
    return n * factorial(n - 1)


# ---- spec ----
import math

from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def from_the_library(n: int) -> int:
    return math.factorial(n)


SPEC = Spec(
    title="Factorial",
    description="A maths lesson counts the orders in which a class can line up.",
    entry=factorial,
    inputs=st.tuples(st.integers(-12, 25) | st.integers(0, 100)),
    examples=[((0,), 1), ((1,), 1), ((5,), 120), ((-1,), ValueError)],
    oracle=from_the_library,
    textbook=True,
    curated=Curated(
        task_id="optimize_and_fix",
        difficulty="hard",
        flaws=[
            Flaw(
                "recursion_error",
                '    if n < 0:\n        raise ValueError("n cannot be negative")\n',
                "",
            )
        ],
    ),
)
