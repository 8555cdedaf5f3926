from collections import Counter
from fractions import Fraction


def pool_regions(sample: Counter[str], census: dict[str, int]) -> dict[str, str]:
    """Map each census region to its group, given the respondents per region in `sample`.

    A region with at least 2 respondents is a group of its own. All other regions, including
    those with no respondent, share the group "*".
    """
    return {region: region if sample[region] >= 2 else "*" for region in census}


def respondent_weights(regions: list[str], census: dict[str, int]) -> list[Fraction]:
    """Return the weight of each respondent, given their `regions`.

    It is their group's share of the whole census population divided by the group's share of
    the respondents, but at most 2.
    """
    groups = pool_regions(Counter(regions), census)
    population: Counter[str] = Counter()
    for region, residents in census.items():
        population[groups[region]] += residents
    respondents = Counter(groups[region] for region in regions)
    weights = []
    for region in regions:
        group = groups[region]
        wanted = Fraction(population[group], population.total())
        achieved = Fraction(respondents[group], len(regions))
        weights.append(min(wanted / achieved, Fraction(2)))
    return weights


def poll_shares(replies: list[tuple[str, str]], census: dict[str, int]) -> dict[str, int]:
    """Return each choice's weighted share in thousandths, rounded down.

    A reply is (region, choice), and `census` gives positive populations. Replies from regions
    outside the census are discarded first. Undecided respondents, whose choice is "?", count
    when the weights are worked out, but are left out of the shares and of their total.
    With nobody decided, the result is empty.
    """
    usable = [reply for reply in replies if reply[0] in census]
    weights = respondent_weights([region for region, _ in usable], census)
    support: dict[str, Fraction] = {}
    for (_, choice), weight in zip(usable, weights, strict=True):
        if choice != "?":
            support[choice] = support.get(choice, Fraction(0)) + weight
    decided = sum(support.values())
    return {choice: 1000 * amount // decided for choice, amount in support.items()}


# ---- spec ----
from typing import Any

from hypothesis import strategies as st

from buglab.spec import Spec


def share_out_the_residents(replies: list[tuple[str, str]], census: dict[str, int]) -> Any:
    said = {r: [c for home, c in replies if home == r] for r in census}
    small = [r for r in census if len(said[r]) < 2]
    cap = Fraction(2 * sum(census.values()), sum(map(len, said.values())) or 1)
    ballots = []
    for block in [small] + [[r] for r in census if r not in small]:
        heard = [c for r in block for c in said[r]]
        people = sum(census[r] for r in block)
        ballots += [(c, min(cap, Fraction(people, len(heard)))) for c in heard if c != "?"]
    whole = sum(w for _, w in ballots)
    return {c: int(sum(1000 * w / whole for d, w in ballots if d == c)) for c, _ in ballots}


def nearly_a_thousand(result: dict[str, int], replies: Any, census: Any) -> bool:
    return not result or 1000 - len(result) < sum(result.values()) <= 1000


sizes = st.integers(1, 30)

SPEC = Spec(
    title="Poll weighting by region",
    description="An opinion poll corrects its sample towards the census before reporting shares.",
    entry=poll_shares,
    inputs=st.tuples(
        st.lists(
            st.tuples(st.sampled_from("NSEWNSX"), st.sampled_from("abc?")), min_size=4, max_size=12
        ),
        st.fixed_dictionaries({"N": sizes, "S": sizes, "E": sizes}, optional={"W": sizes}),
    ),
    examples=[
        (([("N", "a"), ("N", "b"), ("S", "b")], {"N": 10, "S": 10}), {"a": 250, "b": 750}),
        (
            ([("N", "a"), ("N", "?"), ("S", "b"), ("X", "b")], {"N": 2, "S": 8, "E": 10}),
            {"a": 69, "b": 930},
        ),
        (([("N", "?"), ("X", "a")], {"N": 5}), {}),
    ],
    oracle=share_out_the_residents,
    properties=[nearly_a_thousand],
    names={
        "poll_shares": ["weighted_result", "headline_figures"],
        "replies": ["interviews", "responses"],
        "usable": ["valid", "in_scope"],
        "support": ["backing", "totals"],
        "achieved": ["actual", "sample_share"],
        "wanted": ["target", "census_share"],
    },
)
