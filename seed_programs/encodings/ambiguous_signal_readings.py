from functools import cache


def count_readings(signal: str, codes: list[str]) -> int:
    """Count the ways to read `signal` as a sequence of `codes`.

    The codes are distinct, non-empty strings of "0" and "1". In `signal`, "?" is a lost bit
    that matches either. A sender never uses the same code twice in a row. An empty signal
    has one reading. The signal may be 100 bits long, with billions of readings.
    """

    @cache
    def readings(position: int, previous: str) -> int:
        """Count the readings from `position` on that do not begin with the code `previous`."""
        if position == len(signal):
            return 1
        total = 0
        for code in codes:
            end = position + len(code)
            if code == previous or end > len(signal):
                continue
            if all(signal[position + i] in ("?", bit) for i, bit in enumerate(code)):
                total += readings(end, code)
        return total

    return readings(0, "")


# ---- spec ----
import fnmatch

from hypothesis import strategies as st

from buglab.spec import Spec


def without_memo(signal: str, codes: list[str]) -> int:
    @cache
    def fits(position: int, code: str) -> bool:
        """Tell whether `code` matches the signal at `position`."""
        if position + len(code) > len(signal):
            return False
        return all(signal[position + i] in ("?", bit) for i, bit in enumerate(code))

    total = 0
    pending = [(0, "")]
    while pending:
        position, previous = pending.pop()
        if position == len(signal):
            total += 1
        for code in codes:
            if code != previous and fits(position, code):
                pending.append((position + len(code), code))
    return total


def spell_everything(signal: str, codes: list[str]) -> int:
    texts: list[list[str]] = [[]]
    for text in texts:
        longer = [[*text, c] for c in codes if text[-1:] != [c]]
        texts += [t for t in longer if fnmatch.fnmatch("".join(t), signal[: len("".join(t))])]
    return sum(len("".join(text)) == len(signal) for text in texts)


def a_code_reads_as_itself(total: int, signal: str, codes: list[str]) -> bool:
    return total >= (signal in codes)


SPEC = Spec(
    title="Readings of a noisy signal",
    description="A code without separators is ambiguous, and more so when bits are lost.",
    entry=count_readings,
    inputs=st.tuples(
        st.lists(st.sampled_from("??01"), max_size=8).map("".join),
        st.lists(
            st.sampled_from(["0", "1", "00", "01", "10", "11", "010", "101"]),
            min_size=3,
            max_size=6,
            unique=True,
        ),
    ),
    examples=[
        (("01", ["0", "1", "01"]), 2),
        (("00", ["0", "1"]), 0),
        (("??", ["0", "1", "11"]), 3),
        (("", ["1"]), 1),
    ],
    oracle=spell_everything,
    properties=[a_code_reads_as_itself],
    large=[
        ("'?' * 60, ['00', '01', '10', '11']", 4 * 3**29),
        ("'?' * 100, ['00', '01', '10']", 3 * 2**49),
    ],
    naive={count_readings: without_memo},
    names={
        "count_readings": ["count_decodings", "ambiguity"],
        "signal": ["received", "stream"],
        "codes": ["codebook", "symbols"],
        "position": ["offset", "cursor"],
        "previous": ["last_code", "banned"],
    },
)
