def basket_total(prices: list[int], group_size: int) -> int:
    """Return the cents to pay under a multibuy offer, leaving `prices` unchanged.

    Only items costing at least 10 cents take part. Dearest first, they form groups of
    `group_size` (2 or more), and the cheapest of each full group is free. Every other item
    costs its price.
    """
    eligible = sorted((price for price in prices if price >= 10), reverse=True)
    total = sum(prices)
    for position, price in enumerate(eligible, start=1):
        if position % group_size == 0:
            total -= price
    return total


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def pull_out_groups(prices: list[int], group_size: int) -> int:
    left = list(prices)
    paid = 0
    while sum(price >= 10 for price in left) >= group_size:
        paid += sum([left.pop(left.index(max(left))) for _ in range(group_size)][:-1])
    return paid + sum(left)


def saving_is_bounded(result: int, prices: list[int], group_size: int) -> bool:
    return 0 <= (sum(prices) - result) * group_size <= sum(prices)


SPEC = Spec(
    title="Multibuy basket",
    description="A checkout applies offers such as three for the price of two.",
    entry=basket_total,
    inputs=st.tuples(
        st.lists(st.integers(8, 21) | st.integers(1, 60), min_size=1, max_size=9), st.integers(2, 4)
    ),
    examples=[(([20, 50, 30, 40], 3), 110), (([10, 30], 2), 30), (([9, 30], 2), 39)],
    oracle=pull_out_groups,
    properties=[saving_is_bounded],
    keeps_arguments=True,
    names={
        "basket_total": ["multibuy_price", "checkout_amount"],
        "prices": ["item_prices", "basket"],
        "group_size": ["bundle_size", "per_deal"],
        "eligible": ["qualifying", "on_offer"],
        "position": ["rank", "place"],
    },
    variants=[
        Variant(
            replace={"at least 10": "more than 10", ">= 10": "> 10"},
            examples=[(([10, 30], 2), 40), (([11, 30], 2), 30)],
        ),
        Variant(
            replace={"at least 10": "at least 20", ">= 10": ">= 20"},
            examples=[(([19, 30], 2), 49), (([20, 30], 2), 30)],
        ),
    ],
)
