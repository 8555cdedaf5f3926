from typing import Any

DIGITS = "0123456789"


def read_number(text: str, start: int) -> tuple[int, int]:
    """Read the longest run of digits at `start`, and return (its value, the index after it).

    Raise ValueError if there is no digit, or if a run of several digits begins with 0.
    """
    end = start
    while end < len(text) and text[end] in DIGITS:
        end += 1
    if end == start or (text[start] == "0" and end - start > 1):
        raise ValueError("malformed number")
    return int(text[start:end]), end


def read_value(text: str, start: int, strings: list[str]) -> tuple[Any, int]:
    """Read one value, and return it with the index after it. Raise ValueError if malformed.

    A value is a tag, a number n, and for some tags more:
    "+" is n and "-" is minus n.
    "s" is followed by ":" and n characters, a string that is also added to `strings`.
    "@" repeats item n of `strings`, counted from 0, without adding it again.
    "L" is followed by n values, and is their list.
    """
    number, cursor = read_number(text, start + 1)
    tag = text[start]
    if tag in "+-":
        return (number if tag == "+" else -number), cursor
    if tag == "s":
        stop = cursor + 1 + number
        if stop > len(text) or text[cursor] != ":":
            raise ValueError("malformed string")
        strings.append(text[cursor + 1 : stop])
        return strings[-1], stop
    if tag == "@" and number < len(strings):
        return strings[number], cursor
    if tag != "L":
        raise ValueError("unknown tag or string")
    members = []
    for _ in range(number):
        member, cursor = read_value(text, cursor, strings)
        members.append(member)
    return members, cursor


def decode_stream(text: str) -> tuple[list[Any], str]:
    """Return the top-level values of `text`, and the unread rest of it.

    Reading stops at the end, or at the start of the first top-level value that is malformed
    or cut short. All values share one table of strings, which starts empty.
    """
    strings: list[str] = []
    values = []
    cursor = 0
    while cursor < len(text):
        try:
            value, cursor = read_value(text, cursor, strings)
        except ValueError:
            break
        values.append(value)
    return values, text[cursor:]


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def with_a_stack(text: str) -> tuple[list[Any], str]:
    stack: list[tuple[list[Any], int]] = [([], -1)]
    table: list[str] = []
    rest = unread = text
    while match := re.match(r"([-+s@L])(0|[1-9]\d*)(?!\d)", rest):
        tag, n, rest = match[1], int(match[2]), rest[match.end() :]
        if (tag == "s" and not re.match(f":.{{{n}}}", rest)) or (tag == "@" and not table[n:]):
            break
        if tag == "L":
            stack.append(([], n))
        elif tag == "s":
            table.append(rest[1 : n + 1])
            stack[-1][0].append(table[-1])
            rest = rest[n + 1 :]
        else:
            stack[-1][0].append(table[n] if tag == "@" else int(match[0]))
        while len(stack[-1][0]) == stack[-1][1]:
            done = stack.pop()[0]
            stack[-1][0].append(done)
        if len(stack) == 1:
            unread = rest
    return stack[0][0], unread


def rest_is_a_suffix(result: tuple[list[Any], str], text: str) -> bool:
    return text.endswith(result[1]) and bool(result[0]) == (result[1] != text)


GOOD = ["+0", "+7", "-3", "+120", "-45", "s2:ab", "s1:9", "s0:", "s1:x@0", "L0", "L1", "L2", "@1"]
BAD = ["", "", "", "+", "+07", "s3:a", "s1;a", "s1", "x1", "@0", "@2"]

SPEC = Spec(
    title="Tagged text decoder",
    description="A receiver decodes what it can of a stream of numbers, strings and lists.",
    entry=decode_stream,
    inputs=st.tuples(
        st.builds(
            lambda good, bad: "".join(good) + bad,
            st.lists(st.sampled_from(GOOD), min_size=1, max_size=7),
            st.sampled_from(BAD),
        )
    ),
    examples=[
        (("L2s2:ab-3@0",), ([["ab", -3], "ab"], "")),
        (("+12L2+1",), ([12], "L2+1")),
        (("s0:+07",), ([""], "+07")),
        (("@0+1",), ([], "@0+1")),
    ],
    oracle=with_a_stack,
    properties=[rest_is_a_suffix],
    names={
        "decode_stream": ["decode_values", "parse_stream"],
        "read_value": ["parse_value", "next_value"],
        "text": ["wire", "source"],
        "strings": ["seen", "interned"],
        "cursor": ["position", "offset"],
    },
)
