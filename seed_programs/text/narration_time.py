from statistics import fmean


def narration_pace(script: str, word_seconds: float) -> float:
    """Return the mean seconds per word when `script` is read aloud, or 0.0 without words.

    Each whitespace-separated word takes `word_seconds`, or 1.5 times that if it is over 6
    characters long, not counting trailing commas and full stops. A word ending in a
    comma adds 0.25 seconds, and one ending in a full stop 0.5. The last word adds neither.
    """
    words = script.split()
    if not words:
        return 0.0
    times = [word_seconds * (1.5 if len(word.rstrip(",.")) > 6 else 1) for word in words]
    for index, word in enumerate(words[:-1]):
        if word.endswith(","):
            times[index] += 0.25
        elif word.endswith("."):
            times[index] += 0.5
    return fmean(times)


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def count_patterns(script: str, word_seconds: float) -> float:
    spoken = len(re.findall("[a-z]+", script))
    slow = len(re.findall("[a-z]{7,}", script))
    pauses = script.count(", ") / 4 + script.count(". ") / 2
    return ((spoken + slow / 2) * word_seconds + pauses) / max(spoken, 1)


def never_below_the_base(result: float, script: str, word_seconds: float) -> bool:
    return not script or result >= word_seconds - 1e-9


spoken_words = st.builds(
    "{}{}".format,
    st.sampled_from(["we", "listen", "tonight", "go", "carefully"]),
    st.sampled_from(["", ",", ".", "..."]),
)

SPEC = Spec(
    title="Narration pace",
    description="Estimates how fast a teleprompter should scroll.",
    entry=narration_pace,
    inputs=st.tuples(
        st.lists(spoken_words, max_size=6).map(" ".join),
        st.sampled_from([0.5, 0.25, 0.4, 1.0, 2.0]),
    ),
    examples=[(("listen, tonight.", 1.0), 1.375), (("go... we", 0.5), 0.75), (("", 0.5), 0.0)],
    oracle=count_patterns,
    properties=[never_below_the_base],
    names={
        "narration_pace": ["seconds_per_word", "reading_pace"],
        "script": ["speech", "passage"],
        "word_seconds": ["base_time", "beat"],
        "times": ["durations", "timings"],
        "words": ["tokens", "spoken_items"],
    },
)
