from functools import reduce
from operator import xor

Shard = tuple[int, list[int], int]


def shard_check(index: int, payload: list[int]) -> int:
    """Start from `index`; for each byte, triple the value and add the byte, modulo 97."""
    check = index
    for byte in payload:
        check = (check * 3 + byte) % 97
    return check


def intact_shards(shards: list[Shard]) -> dict[int, list[int]]:
    """Return the payloads by index, ignoring every shard whose check is wrong.

    Of several sound shards with one index, the first counts.
    """
    payloads = {}
    for index, payload, check in shards:
        if index not in payloads and shard_check(index, payload) == check:
            payloads[index] = payload
    return payloads


def rebuild(payloads: list[list[int]]) -> list[int]:
    """Return the bytewise XOR of equally long payloads."""
    return [reduce(xor, column) for column in zip(*payloads, strict=True)]


def strip_padding(data: list[int]) -> list[int]:
    """Drop the last n bytes, where n is the last byte.

    Raise ValueError unless n is from 1 to the length of `data`.
    """
    padding = data[-1]
    if not 1 <= padding <= len(data):
        raise ValueError("bad padding")
    return data[:-padding]


def recover_message(shards: list[Shard], data_count: int) -> list[int]:
    """Return the message: the data shards joined in index order, with the padding stripped.

    `shards` are (index, payload, check) in any order, with non-empty payloads of one length.
    Indexes below `data_count` (positive) are data, and index `data_count` is the XOR of them
    all, which is used only to rebuild one data shard that has no intact copy.
    Raise LookupError if two or more of all these indexes have no intact copy.
    """
    payloads = intact_shards(shards)
    if len(payloads) < data_count:
        raise LookupError("too many shards are lost")
    data = []
    for index in range(data_count):
        if index in payloads:
            data.extend(payloads[index])
        else:
            data.extend(rebuild(list(payloads.values())))
    return strip_padding(data)


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def polynomial(index: int, payload: list[int]) -> int:
    return sum(int(b * 3**n) for n, b in enumerate([*payload[::-1], index])) % 97


def as_big_numbers(shards: list[Shard], data_count: int) -> list[int]:
    sound = {i: int.from_bytes(bytes(p)) for i, p, c in shards[::-1] if polynomial(i, p) == c}
    if len(set(range(data_count + 1)) - set(sound)) > 1:
        raise LookupError
    lost = 0
    for number in sound.values():
        lost ^= number
    data = b"".join(sound.get(i, lost).to_bytes(len(shards[0][1])) for i in range(data_count))
    if data[-1] == 0 or data[-1] > len(data):
        raise ValueError
    return list(data)[: len(data) - data[-1]]


def padding_is_gone(message: list[int], shards: list[Shard], data_count: int) -> bool:
    return len(message) < data_count * len(shards[0][1])


@st.composite
def deliveries(draw: st.DrawFn) -> tuple[list[Shard], int]:
    pair = st.lists(st.integers(0, 40), min_size=2, max_size=2)
    rows = draw(st.lists(pair, min_size=1, max_size=3))
    rows.append([draw(st.integers(0, 40)), draw(st.sampled_from([1, 1, 1, 2, 2, 3, 4, 0, 5]))])
    parity = [reduce(xor, (row[n] for row in rows)) for n in range(2)]
    shards = []
    for index, row in enumerate([*rows, parity]):
        fate = draw(st.sampled_from(["ok"] * 7 + ["lost", "bent", "twin"]))
        bent = [row[0] + 1, row[1]]
        if fate != "lost":
            shards.append((index, bent if fate == "bent" else row, polynomial(index, row)))
        if fate == "twin":
            shards.append((index, bent, polynomial(index, bent)))
    return list(draw(st.permutations(shards))), len(rows)


SPEC = Spec(
    title="Parity shard recovery",
    description="A message travels in checksummed shards, with a parity shard to cover one loss.",
    entry=recover_message,
    inputs=deliveries(),
    examples=[
        (([(1, [7, 1], 31), (0, [5, 6], 21)], 2), [5, 6, 7]),
        (([(0, [9, 6], 21), (1, [7, 1], 31), (2, [2, 7], 31)], 2), [5, 6, 7]),
        (([(0, [5, 6], 21)], 2), LookupError),
        (([(0, [5, 6], 21)], 1), ValueError),
    ],
    oracle=as_big_numbers,
    properties=[padding_is_gone],
    names={
        "recover_message": ["reassemble", "join_shards"],
        "shard_check": ["checksum", "check_value"],
        "shards": ["received", "fragments"],
        "data_count": ["data_shards", "stripe_width"],
        "padding": ["pad_length", "surplus"],
    },
)
