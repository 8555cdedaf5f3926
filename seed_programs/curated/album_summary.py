def to_seconds(length: str) -> int:
    """Return the seconds in a track length such as "3:07" or "12:40"."""
    minutes, seconds = length.split(":")
    return int(minutes) * 60 + int(seconds)


def to_length(total: int) -> str:
    """Write `total` seconds as minutes, a colon and two digits of seconds."""
    minutes, seconds = divmod(total, 60)
    return f"{minutes}:{seconds:02d}"


def album_summary(tracks: list[tuple[str, str]], gap: int) -> tuple[str, str]:
    """Return the album's running time and the title of its longest track.

    There is at least one track, given as (title, length). Between neighbouring tracks lie
    `gap` seconds of silence. Of equally long tracks, the first is named.
    """
    music = sum(to_seconds(length) for _, length in tracks)
    silence = gap * (len(tracks) - 1)
    title, _ = max(tracks, key=lambda track: to_seconds(track[1]))
    return to_length(music + silence), title


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Curated, Flaw, Spec


def carry_the_seconds(tracks: list[tuple[str, str]], gap: int) -> tuple[str, str]:
    minutes = sum(int(length[:-3]) for _, length in tracks)
    seconds = sum(int(length[-2:]) + gap for _, length in tracks) - gap
    while seconds > 59:
        minutes, seconds = minutes + 1, seconds - 60
    ranked = sorted(tracks, key=lambda track: -int(track[1].replace(":", "")))
    return str(minutes) + ":" + str(seconds).zfill(2), ranked[0][0]


lengths = st.builds("{}:{:02d}".format, st.integers(1, 12), st.integers(0, 59)) | st.just("4:00")
titles = st.sampled_from(["Dawn", "Rain", "Tide", "Moth", "Dusk"])

SPEC = Spec(
    title="Album summary",
    description="A record label prints an album's running time and its longest track.",
    entry=album_summary,
    inputs=st.tuples(
        st.lists(st.tuples(titles, lengths), min_size=1, max_size=5, unique_by=lambda t: t[0]),
        st.integers(0, 5),
    ),
    examples=[
        (([("Dawn", "3:07")], 2), ("3:07", "Dawn")),
        (([("Rain", "4:30"), ("Tide", "4:30")], 3), ("9:03", "Rain")),
        (([("Moth", "5:15"), ("Dusk", "11:50"), ("Dawn", "2:00")], 0), ("19:05", "Dusk")),
    ],
    oracle=carry_the_seconds,
    curated=Curated(
        task_id="fix_algorithm_bug",
        difficulty="medium",
        flaws=[Flaw("type_error", "to_seconds(track[1])", "track[1]")],
    ),
)
