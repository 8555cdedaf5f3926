import struct


def read_beacon(packet: bytes) -> tuple[int, int, bool]:
    """Return (station, temperature, low battery) from a beacon's `packet`.

    Byte 0 has the low-battery flag in its top bit and the station in the other seven.
    Bytes 1 and 2 are the temperature, signed and big-endian. Raise ValueError unless there
    are exactly 4 bytes and their sum is a multiple of 256.
    """
    if len(packet) != 4:
        raise ValueError("wrong length")
    if sum(packet) % 256 != 0:
        raise ValueError("bad checksum")
    head, temperature = struct.unpack(">Bh", packet[:3])
    station = head & 127
    low_battery = head >= 128
    return station, temperature, low_battery


# ---- spec ----
from hypothesis import strategies as st

from buglab.spec import Spec


def from_bits(packet: bytes) -> tuple[int, int, bool]:
    bits = "".join(f"{b:08b}" for b in packet)
    if len(bits) != 32 or packet[3] != -sum(packet[:3]) & 255:
        raise ValueError
    return int(bits[1:8], 2), int(bits[9:24], 2) - 32768 * int(bits[8]), bits[0] == "1"


def rebuilds_first_byte(reading: tuple[int, int, bool], packet: bytes) -> bool:
    return reading[0] + 128 * reading[2] == packet[0]


def transmit(head: int, body: bytes, fault: int) -> bytes:
    sealed = bytes([head, *body, (-head - sum(body) + (fault == 7)) % 256])
    return {8: sealed + b"\x00", 9: sealed[:3]}.get(fault, sealed)


SPEC = Spec(
    title="Weather beacon packet",
    description="A base station checks and unpacks the four-byte packets of its outdoor sensors.",
    entry=read_beacon,
    inputs=st.tuples(
        st.builds(
            transmit,
            st.integers(0, 255) | st.integers(126, 129),
            st.binary(min_size=2, max_size=2),
            st.integers(0, 9),
        )
    ),
    examples=[
        ((b"\x05\x01\x00\xfa",), (5, 256, False)),
        ((b"\x80\xff\xfe\x83",), (0, -2, True)),
        ((b"\x05\x01\x00\xfb",), ValueError),
        ((b"\x00\x00\x00",), ValueError),
    ],
    oracle=from_bits,
    properties=[rebuilds_first_byte],
    names={
        "read_beacon": ["parse_beacon", "decode_reading"],
        "packet": ["datagram", "raw"],
        "head": ["status", "first_byte"],
        "station": ["sensor_id", "sender"],
        "low_battery": ["battery_flag", "needs_battery"],
    },
)
