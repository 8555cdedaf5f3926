from statistics import fmean


def demand_forecast(weeks: list[tuple[int, bool]], alpha: float) -> float:
    """Forecast next week's demand from (units sold, sold out) `weeks`, oldest first.

    The forecast starts at the mean sales of the first three weeks (or all, if fewer). Each
    later week moves it the fraction `alpha` of the way to that week's sales, but a sold-out
    week never lowers it. Without weeks, return 0.0.
    """
    if not weeks:
        return 0.0
    level = fmean(sold for sold, _ in weeks[:3])
    for sold, sold_out in weeks[3:]:
        if sold > level or not sold_out:
            level += alpha * (sold - level)
    return level


# ---- spec ----

from hypothesis import strategies as st

from buglab.spec import Spec


def blend_backwards(weeks: list[tuple[int, bool]], alpha: float) -> float:
    if len(weeks) < 4:
        return sum(week[0] for week in weeks) / max(1, len(weeks))
    before = blend_backwards(weeks[:-1], alpha)
    blend = (1 - alpha) * before + alpha * weeks[-1][0]
    return max(before, blend) if weeks[-1][1] else blend


def within_past_sales(result: float, weeks: list[tuple[int, bool]], alpha: float) -> bool:
    return 0 <= result <= max((week[0] for week in weeks), default=0) + 1e-6


sales_week = st.tuples(st.integers(0, 40), st.booleans())

SPEC = Spec(
    title="Forecast that allows for stockouts",
    description="A buyer smooths weekly sales, knowing that empty shelves hide demand.",
    entry=demand_forecast,
    inputs=st.tuples(
        st.lists(sales_week, max_size=4) | st.lists(sales_week, min_size=4, max_size=8),
        st.sampled_from([0.1, 0.25, 0.5, 0.75]),
    ),
    examples=[
        (([(4, False), (8, True)], 0.5), 6.0),
        (([(3, False), (6, False), (9, False), (2, True), (10, True)], 0.25), 7.0),
        (([(6, False), (6, False), (6, False), (2, False)], 0.5), 4.0),
        (([], 0.5), 0.0),
    ],
    oracle=blend_backwards,
    properties=[within_past_sales],
    names={
        "demand_forecast": ["smoothed_demand", "next_week_estimate"],
        "weeks": ["history", "sales_log"],
        "alpha": ["smoothing", "gain"],
        "level": ["estimate", "expected"],
        "sold_out": ["ran_out", "stockout"],
    },
)
