import math


def mean(values: list[int]) -> float:
    """Return the arithmetic mean of one or more `values`, unrounded."""
    return sum(values) / len(values)


def variance(values: list[int]) -> float:
    """Return the sample variance of one or more `values`.

    That is the sum of the squared distances from the mean, divided by one less than the
    number of values. A single value has a variance of 0.0.
    """
    if len(values) < 2:
        return 0.0
    centre = mean(values)
    squares = sum((value - centre) ** 2 for value in values)
    return squares / (len(values) - 1)


def standard_deviation(values: list[int]) -> float:
    """Return the square root of the sample variance of one or more `values`."""
    return math.sqrt(variance(values))


def statistic(name: str, values: list[int]) -> float:
    """Return the "mean", "variance" or "stdev" of `values`, as `name` asks.

    Raise ValueError if there are no values.
    """
    if not values:
        raise ValueError("no values")
    measures = {"mean": mean, "variance": variance, "stdev": standard_deviation}
    return measures[name](values)


# ---- spec ----
import statistics

from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def ask_the_library(name: str, values: list[int]) -> float:
    if name == "mean" or not values:
        return statistics.fmean(values)
    if len(values) == 1:
        return 0.0
    return float(statistics.variance(values) if name == "variance" else statistics.stdev(values))


SPEC = Spec(
    title="Mean, variance and standard deviation",
    description="A laboratory summarises a sample of whole-number readings.",
    entry=statistic,
    inputs=st.tuples(
        st.sampled_from(["variance", "stdev", "mean"]), st.lists(st.integers(-20, 40), max_size=6)
    ),
    examples=[
        (("mean", [2, 4, 9]), 5.0),
        (("mean", [1, 2, 3, 4]), 2.5),
        (("variance", [2, 4, 9]), 13.0),
        (("variance", [7]), 0.0),
        (("stdev", [1, 4, 7]), 3.0),
    ],
    oracle=ask_the_library,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[
            Flaw("type_error", "sum(values) / len", "sum(values) // len"),
            Flaw("off_by_one", "/ (len(values) - 1)", "/ len(values)"),
            Flaw("variable_error", "sqrt(variance(values))", "sqrt(mean(values))"),
        ],
    ),
)
