def hold_allowance(cabin: str, member: bool) -> tuple[int, int]:
    """Return how many bags may go in the hold, and the most kilos that each may weigh.

    The `cabin` "business" gives 2 bags of 32 kilos, "standard" 1 of 23, and "light" none.
    A `member` gets one more bag in business and standard, but still none in light.
    """
    if cabin == "light":
        return 0, 0
    pieces, limit = (2, 32) if cabin == "business" else (1, 23)
    if member:
        pieces += 1
    return pieces, limit


def route_bags(bags: list[tuple[int, bool]], cabin: str, member: bool) -> list[str]:
    """Return where each bag goes, dealing with the (kilos, has a battery) `bags` in order.

    The first bag of at most 8 kilos goes "overhead". Any other bag is "refused" if it has
    a battery or weighs over 32 kilos. Otherwise it goes in the "hold" if it is within the
    weight limit and the `hold_allowance` has a bag left, and as "cargo" if not. Only bags
    that go in the hold use up that allowance. Every bag weighs at least 1 kilo.
    """
    pieces, limit = hold_allowance(cabin, member)
    overhead_free = True
    routes = []
    for kilos, battery in bags:
        if overhead_free and kilos <= 8:
            overhead_free = False
            route = "overhead"
        elif battery or kilos > 32:
            route = "refused"
        else:
            route = "cargo"
            if kilos <= limit and pieces > 0:
                route = "hold"
                pieces -= 1
        routes.append(route)
    return routes


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def deal_out_the_places(bags: list[tuple[int, bool]], cabin: str, member: bool) -> list[str]:
    pieces = {"light": 0, "standard": 1 + member, "business": 2 + member}[cabin]
    limit = 23 if cabin == "standard" else 32
    places = dict.fromkeys([i for i, bag in enumerate(bags) if bag[0] < 9][:1], "overhead")
    safe = [i for i, bag in enumerate(bags) if i not in places and bag[0] < 33 and not bag[1]]
    places |= dict.fromkeys(safe, "cargo")
    places |= dict.fromkeys([i for i in safe if bags[i][0] <= limit][:pieces], "hold")
    return [places.get(i, "refused") for i in range(len(bags))]


bag = st.tuples(
    st.integers(1, 36) | st.sampled_from([8, 9, 23, 24, 32, 33]),
    st.sampled_from([False, False, False, True]),
)

SPEC = Spec(
    title="Airline baggage",
    description="A check-in desk decides how each of a passenger's bags will travel.",
    entry=route_bags,
    inputs=st.tuples(
        st.lists(bag, min_size=1, max_size=6),
        st.sampled_from(["standard", "business", "light"]),
        st.booleans(),
    ),
    examples=[
        (([(7, True), (6, True), (20, False)], "light", True), ["overhead", "refused", "cargo"]),
        (([(23, False), (15, False)], "standard", False), ["hold", "cargo"]),
        (
            ([(30, False), (33, False), (8, False)], "business", False),
            ["hold", "refused", "overhead"],
        ),
        (([(10, False), (12, False), (25, False)], "standard", True), ["hold", "hold", "cargo"]),
    ],
    oracle=deal_out_the_places,
    curated=Curated(
        task_id="optimize_and_fix",
        difficulty="hard",
        flaws=[
            Flaw("comparison_error", "kilos <= limit and", "kilos < limit and"),
            Flaw("logic_error", "                pieces -= 1\n", "            pieces -= 1\n"),
        ],
    ),
)
