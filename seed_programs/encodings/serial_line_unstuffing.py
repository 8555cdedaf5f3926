def unstuff(line: bytes) -> list[bytes]:
    """Return the non-empty frames of `line`, in order.

    The byte "|" ends a frame, and an unfinished last frame is dropped. The byte "^" is an
    escape: it is removed, and the next byte, whatever it is, becomes data after XOR with 32.
    """
    frames = []
    current = bytearray()
    escaped = False
    for byte in line:
        if escaped:
            current.append(byte ^ 32)
            escaped = False
        elif byte == ord("^"):
            escaped = True
        elif byte != ord("|"):
            current.append(byte)
        elif current:
            frames.append(bytes(current))
            current = bytearray()
    return frames


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def by_tokens(line: bytes) -> list[bytes]:
    tokens = re.findall(rb"(?s)\^.|.", line)
    text = "".join("/" if t == b"|" else f"{t[-1] ^ 32 * (len(t) - 1):02x}" for t in tokens)
    return [bytes.fromhex(part) for part in text.split("/")[:-1] if part]


def one_bar_a_frame(frames: list[bytes], line: bytes) -> bool:
    return all(frames) and len(frames) <= line.count(b"|")


pieces = st.sampled_from([b"a", b"B", b"cd", b"|", b"|", b"e|", b"^", b"^~", b"^f"])

SPEC = Spec(
    title="Serial line unstuffing",
    description="A receiver cuts a byte stream into frames and undoes their escaping.",
    entry=unstuff,
    inputs=st.tuples(st.lists(pieces, min_size=3, max_size=10).map(b"".join)),
    examples=[((b"ab||c|d",), [b"ab", b"c"]), ((b"^a^~|",), [b"A^"]), ((b"a^|",), [])],
    oracle=by_tokens,
    properties=[one_bar_a_frame],
    names={
        "unstuff": ["read_frames", "split_frames"],
        "line": ["stream", "received"],
        "frames": ["packets", "complete"],
        "current": ["pending", "buffer"],
        "escaped": ["after_escape", "in_escape"],
    },
)
