from collections import Counter, defaultdict

RANGES = {"bass": (40, 60), "tenor": (48, 67), "alto": (55, 74), "soprano": (60, 81)}


def possible_sections(low: int, high: int) -> list[str]:
    """Return, lowest first, the sections whose whole range lies from `low` to `high`.

    In MIDI notes, with both ends included, "bass" is 40 to 60, "tenor" 48 to 67,
    "alto" 55 to 74 and "soprano" 60 to 81.
    """
    return [name for name, (bottom, top) in RANGES.items() if low <= bottom and top <= high]


def audition_order(singers: list[tuple[str, int, int]]) -> list[tuple[str, list[str]]]:
    """Return (name, possible sections) for each singer, those with the fewest first.

    Singers with equally many keep the order in which they were given.
    """
    choices = [(name, possible_sections(low, high)) for name, low, high in singers]
    return sorted(choices, key=lambda choice: len(choice[1]))


def seat_choir(singers: list[tuple[str, int, int]], seats: int) -> dict[str, list[str]]:
    """Map each section that gets a singer to its names, in the order in which they joined.

    A singer is (name, lowest note, highest note), and each section has `seats` seats. In
    `audition_order`, each singer joins the possible section with a free seat that has the
    fewest singers so far, the lowest section on a tie. A singer with no such section joins
    "reserve", which has no limit.
    """
    sizes: Counter[str] = Counter()
    choir = defaultdict(list)
    for name, sections in audition_order(singers):
        free = [section for section in sections if sizes[section] < seats]
        chosen = min(free, key=lambda section: sizes[section], default="reserve")
        sizes[chosen] += 1
        choir[chosen].append(name)
    return dict(choir)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def chair_by_chair(singers: list[tuple[str, int, int]], seats: int) -> dict[str, list[str]]:
    notes = {"bass": {40, 60}, "tenor": {48, 67}, "alto": {55, 74}, "soprano": {60, 81}}
    chairs = [section for _ in range(seats) for section in notes]
    choir: dict[str, list[str]] = {}
    for count in range(5):
        for name, low, high in singers:
            fits = [part for part in notes if notes[part] <= set(range(low, high + 1))]
            if len(fits) == count:
                usable = [i for i, part in enumerate(chairs) if part in fits]
                choir.setdefault(chairs.pop(usable[0]) if usable else "reserve", []).append(name)
    return choir


singer = st.tuples(
    st.sampled_from(["Al", "Bo", "Cy", "Di", "Ed", "Jo"]),
    st.sampled_from([38, 40, 41, 48, 49, 55, 56, 60, 61]),
    st.sampled_from([66, 67, 73, 74, 80, 81, 84]),
) | st.tuples(st.just("Mo"), st.integers(39, 41), st.integers(59, 61))

SPEC = Spec(
    title="Choir sections",
    description="A choirmaster shares new singers out among the four sections.",
    entry=seat_choir,
    inputs=st.tuples(
        st.lists(singer, min_size=1, max_size=6, unique_by=lambda s: s[0]), st.integers(1, 3)
    ),
    examples=[
        (([("Al", 40, 62), ("Bo", 58, 84)], 2), {"bass": ["Al"], "soprano": ["Bo"]}),
        (
            ([("Cy", 48, 67), ("Di", 47, 70), ("Ed", 50, 66)], 1),
            {"tenor": ["Cy"], "reserve": ["Ed", "Di"]},
        ),
        (([("Al", 38, 61), ("Jo", 40, 68)], 2), {"bass": ["Al"], "tenor": ["Jo"]}),
    ],
    oracle=chair_by_chair,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="hard",
        flaws=[
            Flaw("import_error", "import Counter, defaultdict", "import Counter"),
            Flaw("type_error", "len(choice[1])", "choice[1]"),
        ],
    ),
)
