from typing import Any


def encode_frame(value: int | list[Any]) -> bytes:
    """Encode a number from 0 to 255, or a list of such numbers and lists.

    A number below 128 is its own byte; any other is the byte 128 and then its own.
    A list is the byte 192 + n and then its encoded items, which take n bytes.
    Raise ValueError if any list's n exceeds 12.
    """
    if isinstance(value, int):
        return bytes([value] if value < 128 else [128, value])
    body = b""
    for item in value:
        body += encode_frame(item)
    if len(body) > 12:
        raise ValueError("list too long for one frame")
    marker = 192 + len(body)
    return bytes([marker]) + body


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def patch_lengths(value: Any) -> bytes:
    out = bytearray()
    todo = [value]
    while todo:
        top = todo.pop()
        if isinstance(top, tuple):
            out[top[0]] += len(out) - top[0] - 1
            if out[top[0]] > 204:
                raise ValueError
        elif isinstance(top, list):
            todo += [(len(out),), *reversed(top)]
            out.append(192)
        else:
            out += b"\x80" * (top >> 7) + top.to_bytes(1, "big")
    return bytes(out)


def header_gives_length(frame: bytes, value: Any) -> bool:
    return isinstance(value, int) or frame[0] == 191 + len(frame)


number = st.integers(0, 255) | st.integers(126, 129)
inner = st.lists(number | st.lists(number, max_size=2), max_size=3)

SPEC = Spec(
    title="Nested length frames",
    description="A radio link sends nested lists of small numbers, each list after its length.",
    entry=encode_frame,
    inputs=st.tuples(st.lists(number | inner, max_size=5)),
    examples=[
        ((127,), b"\x7f"),
        (([1, [128], []],), b"\xc5\x01\xc2\x80\x80\xc0"),
        (([200] * 6 + [1],), ValueError),
    ],
    oracle=patch_lengths,
    properties=[header_gives_length],
    names={
        "encode_frame": ["to_frame", "pack_nested"],
        "value": ["message", "node"],
        "body": ["payload", "content"],
        "marker": ["prefix", "header"],
        "item": ["child", "element"],
    },
)
