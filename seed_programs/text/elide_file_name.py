def elide_name(name: str, width: int) -> str:
    """Return `name`, shortened to exactly `width` characters if it is longer.

    A "~" replaces the middle. The kept characters are split evenly between head and tail,
    the head getting an odd one. But the tail grows to cover the extension (from the last
    dot on) if that leaves the head at least 1 character. `width` is positive.
    """
    if len(name) <= width:
        return name
    room = width - 1
    tail = room // 2
    if "." in name:
        extension = len(name) - name.rindex(".")
        if room - extension >= 1:
            tail = max(tail, extension)
    return name[: room - tail] + "~" + name[len(name) - tail :]


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec, Variant


def deal_characters(name: str, width: int) -> str:
    if not name[width:]:
        return name
    front, back = "", ""
    for turn in range(width - 1):
        if turn % 2 == 0:
            front += name[len(front)]
        else:
            back = name[-len(back) - 1] + back
    short, long = front, back
    while "." not in long and len(short) > 1:
        short, long = short[:-1], name[-len(long) - 1] + long
    return f"{short}~{long}" if "." in long else f"{front}~{back}"


def fills_the_width(result: str, name: str, width: int) -> bool:
    return len(result) == min(len(name), width)


SPEC = Spec(
    title="Shortened file name",
    description="A file picker fits long names into a narrow column.",
    entry=elide_name,
    inputs=st.tuples(
        st.builds(
            "{}{}".format,
            st.text("abcdefg", min_size=3, max_size=10),
            st.sampled_from([".txt", "", ".c", ".json", ".tar.gz", ".py"]),
        ),
        st.integers(1, 11),
    ),
    examples=[
        (("abcdefgh", 6), "abc~gh"),
        (("report.json", 7), "r~.json"),
        (("report.json", 6), "rep~on"),
        (("a.py", 4), "a.py"),
        (("abc", 1), "~"),
    ],
    oracle=deal_characters,
    properties=[fills_the_width],
    names={
        "elide_name": ["shorten_name", "fit_name"],
        "width": ["columns", "limit"],
        "room": ["kept", "budget"],
        "tail": ["tail_length", "right"],
        "extension": ["suffix_length", "ext_size"],
    },
    variants=[
        Variant(
            replace={
                "the head getting an odd one": "the tail getting an odd one",
                "room // 2": "(room + 1) // 2",
                "turn % 2 == 0": "turn % 2 == 1",
            },
            examples=[(("abcdefgh", 6), "ab~fgh"), (("report.json", 7), "r~.json")],
        ),
        Variant(
            replace={
                "at least 1 character": "at least 2 characters",
                "extension >= 1": "extension >= 2",
                "len(short) > 1": "len(short) > 2",
            },
            examples=[(("report.json", 7), "rep~son"), (("report.json", 8), "re~.json")],
        ),
    ],
)
