DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]
DAY_MINUTES = 24 * 60


def parse_clock(clock: str) -> int:
    """Return the minutes after midnight for "H" or "H:MM"."""
    hours, _, minutes = clock.partition(":")
    return int(hours) * 60 + int(minutes or "0")


def parse_days(selector: str) -> list[int]:
    """Return the days (Mo Tu We Th Fr Sa Su are 0 to 6) of a day or a range like "Mo-We".

    A range includes both ends and may wrap past Sunday. "Tu-Tu" is Tuesday alone.
    """
    ends = selector.split("-")
    first, last = DAYS.index(ends[0]), DAYS.index(ends[-1])
    return [(first + step) % 7 for step in range((last - first) % 7 + 1)]


def parse_periods(listing: str) -> list[tuple[int, int]]:
    """Return (opens, closes) in minutes for "off" (none) or periods like "9-12,13:30-17".

    A closing time that is not after the opening time lies on the next day.
    """
    if listing == "off":
        return []
    periods = []
    for period in listing.split(","):
        opens, closes = (parse_clock(clock) for clock in period.split("-"))
        if closes <= opens:
            closes += DAY_MINUTES
        periods.append((opens, closes))
    return periods


def parse_week(rules: str) -> list[list[tuple[int, int]]]:
    """Return the periods that open on each day, for rules "days periods" joined by "; ".

    A later rule replaces earlier ones for its days. A day without a rule has no periods.
    """
    week: list[list[tuple[int, int]]] = [[] for _ in DAYS]
    for rule in rules.split("; "):
        selector, listing = rule.split()
        for day in parse_days(selector):
            week[day] = parse_periods(listing)
    return week


def open_minutes(rules: str) -> list[int]:
    """Return for how many minutes the shop is open on each calendar day, Monday first.

    Time after midnight counts for the next day, even if that day is "off", and Sunday
    night runs into Monday. Minutes that several periods cover count once.
    """
    week = parse_week(rules)
    totals = []
    for day, periods in enumerate(week):
        carried = [(0, closes - DAY_MINUTES) for _, closes in week[day - 1]]
        covered = 0
        total = 0
        for opens, closes in sorted(periods + carried):
            stop = min(closes, DAY_MINUTES)
            total += max(0, stop - max(opens, covered))
            covered = max(covered, stop)
        totals.append(total)
    return totals


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def tick_half_hours(rules: str) -> list[int]:
    cycle = "MoTuWeThFrSaSu" * 2
    ticks = set()
    for n in range(7):
        chosen = ""
        for a, b, times in re.findall(r"([A-Z]\w)-?(\w\w)? ([^;]+)", rules):
            tail = cycle[cycle.index(a) :]
            if cycle[2 * n : 2 * n + 2] in tail[: tail.index(b or a) + 2]:
                chosen = times
        for h1, m1, h2, m2 in re.findall(r"(\d+)(:30)?-(\d+)(:30)?", chosen):
            at = 48 * n + 2 * int(h1) + bool(m1)
            ticks.add(at)
            while (at := at + 1) % 48 != 2 * int(h2) + bool(m2):
                ticks.add(at % 336)
    return [30 * sum(t // 48 == n for t in ticks) for n in range(7)]


def within_a_day(result: list[int], rules: str) -> bool:
    return len(result) == 7 and all(0 <= n <= 1440 for n in result)


weekday = st.sampled_from(["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"])
moment = st.sampled_from(["9", "17", "12", "13:30", "0", "2", "22", "8:30"])
stretches = st.lists(st.builds("{}-{}".format, moment, moment), max_size=3).map(
    lambda p: ",".join(p) or "off"
)

SPEC = Spec(
    title="Opening hours",
    description="Reads a shop's opening hours, such as 'Mo-Fr 9-17; We off', and adds them up.",
    entry=open_minutes,
    inputs=st.tuples(
        st.lists(
            st.builds(
                "{} {}".format, st.builds("{}-{}".format, weekday, weekday) | weekday, stretches
            ),
            min_size=1,
            max_size=3,
        ).map("; ".join)
    ),
    examples=[
        (("Mo-Fr 9-17; We off",), [480, 480, 0, 480, 480, 0, 0]),
        (("Su-Mo 22-2",), [240, 120, 0, 0, 0, 0, 120]),
        (("Tu 9-13:30,12-17",), [0, 480, 0, 0, 0, 0, 0]),
        (("Sa 9-9",), [0, 0, 0, 0, 0, 900, 540]),
    ],
    oracle=tick_half_hours,
    properties=[within_a_day],
    names={
        "open_minutes": ["minutes_per_day", "daily_open_time"],
        "parse_clock": ["read_time", "to_minutes"],
        "selector": ["day_range", "day_part"],
        "week": ["schedule", "timetable"],
        "carried": ["overnight", "spillover"],
        "covered": ["counted_until", "reached"],
    },
)
