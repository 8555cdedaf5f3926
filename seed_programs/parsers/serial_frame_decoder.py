from typing import Any


class FrameDecoder:
    """Collects frames like "<12a3>" from text that arrives in arbitrary chunks.

    The last character inside a frame is its check digit, and the rest is its payload.
    """

    def __init__(self, limit: int) -> None:
        """Start outside any frame. A frame may hold up to `limit` characters, at least 1."""
        self.limit = limit
        self.inside = False
        self.buffer = ""
        self.dropped = 0

    def abandon(self) -> None:
        """Leave the open frame, if there is one, and count it as dropped."""
        if self.inside:
            self.dropped += 1
        self.inside = False

    def is_sound(self) -> bool:
        """Tell whether the open frame has a non-empty payload and the right check digit.

        The right one is the sum of the payload's digits modulo 10; letters count as 1.
        """
        if len(self.buffer) < 2:
            return False
        total = sum(int(char) if char.isdigit() else 1 for char in self.buffer[:-1])
        return self.buffer[-1] == str(total % 10)

    def feed(self, chunk: str) -> list[str]:
        """Read digits, letters, "<" and ">", and return the payloads of sound frames closed.

        "<" opens a frame, dropping any open one. ">" closes a frame, dropping it unless it
        is sound. A character that would exceed the limit drops the frame at once.
        Outside a frame, everything but "<" is ignored.
        """
        payloads = []
        for char in chunk:
            if char == "<":
                self.abandon()
                self.inside = True
                self.buffer = ""
            elif char == ">" and self.inside and self.is_sound():
                payloads.append(self.buffer[:-1])
                self.inside = False
            elif char == ">" or len(self.buffer) >= self.limit:
                self.abandon()
            else:
                self.buffer += char
        return payloads


def play_decoder(limit: int, calls: list[tuple[Any, ...]]) -> list[tuple[list[str], int]]:
    """Play ("feed", chunk) and ("timeout",) calls; a timeout drops the open frame, if any.

    Return for each call the payloads that it completed and the frames dropped so far.
    """
    decoder = FrameDecoder(limit)
    log = []
    for call in calls:
        received = []
        if call[0] == "feed":
            received = decoder.feed(call[1])
        else:
            decoder.abandon()
        log.append((received, decoder.dropped))
    return log


# ---- spec ----
import re

from hypothesis import strategies as st

from buglab.spec import Spec


def reread_everything(limit: int, calls: list[tuple[Any, ...]]) -> list[tuple[list[str], int]]:
    stream, given, out = "", 0, []
    for step in calls:
        stream += step[1] if step[1:] else "!"
        good = [
            body
            for body, check in re.findall(r"<(\w+)(\d)>", stream)
            if len(body) < limit and sum(map(int, re.sub("[a-z]", "1", body))) % 10 == int(check)
        ]
        still_open = re.search(rf"<\w{{0,{limit}}}$", stream) is not None
        out.append((good[given:], stream.count("<") - len(good) - still_open))
        given = len(good)
    return out


def payloads_fit(result: list[Any], limit: int, calls: list[Any]) -> bool:
    return all(0 < len(body) < limit for got, _ in result for body in got)


def chop(pieces: list[str], size: int) -> list[tuple[Any, ...]]:
    steps: list[tuple[Any, ...]] = []
    for burst in "".join(pieces).split("!"):
        steps += [("feed", burst[at : at + size]) for at in range(0, len(burst), size)]
        steps.append(("timeout",))
    return steps[:-1]


bursts = st.lists(
    st.sampled_from(
        [
            "<33>",
            "<7a8>",
            "<583>",
            "<9b99>",
            "<12>",
            "<0>",
            "<>",
            "<4",
            "4>",
            "!",
            "<2!2>",
            "x",
            "<a1>",
        ]
    ),
    min_size=1,
    max_size=5,
)

SPEC = Spec(
    title="Serial frame decoder",
    description="Picks checked frames out of the noisy text that a sensor sends.",
    entry=play_decoder,
    inputs=st.tuples(st.sampled_from([3, 4, 2, 5]), st.builds(chop, bursts, st.integers(3, 9))),
    examples=[
        ((3, [("feed", "x<58"), ("feed", "3><12>")]), [([], 0), (["58"], 1)]),
        ((3, [("feed", "<2"), ("timeout",), ("feed", "2><a1>")]), [([], 0), ([], 1), (["a"], 1)]),
        ((2, [("feed", "<7a8"), ("feed", "><0>")]), [([], 1), ([], 2)]),
    ],
    oracle=reread_everything,
    properties=[payloads_fit],
    names={
        "play_decoder": ["run_decoder", "replay_serial"],
        "limit": ["max_length", "frame_size"],
        "log": ["history", "outcomes"],
        "total": ["checksum", "digit_sum"],
        "received": ["finished", "arrivals"],
        "payloads": ["messages", "completed"],
    },
)
