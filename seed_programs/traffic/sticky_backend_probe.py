import zlib


def route_client(client: str, free_slots: list[int]) -> int | None:
    """Return the index of the backend that serves `client`.

    Its home is the CRC-32 of its UTF-8 name modulo the number of backends (at least one).
    Take the first backend with a free slot, going upward from home and wrapping round.
    Away from home a backend needs at least 2 free slots. Return None if none will do.
    """
    home = zlib.crc32(client.encode()) % len(free_slots)
    if free_slots[home] > 0:
        return home
    for step in range(1, len(free_slots)):
        index = (home + step) % len(free_slots)
        if free_slots[index] >= 2:
            return index
    return None


# ---- spec ----
import binascii

from hypothesis import strategies as st

from buglab.spec import Spec


def nearest_fit(client: str, free_slots: list[int]) -> int | None:
    home = binascii.crc32(bytes(client, "utf-8")) % len(free_slots)
    fits = [i for i, free in enumerate(free_slots) if free > (i != home)]
    return min(fits, key=lambda i: (i < home, i), default=None)


def has_room(index: int | None, client: str, free_slots: list[int]) -> bool:
    return max(free_slots) < 2 if index is None else free_slots[index] > 0


SPEC = Spec(
    title="Sticky backend",
    description="A balancer keeps each client on one backend and spills over when that is full.",
    entry=route_client,
    inputs=st.tuples(
        st.text("abcde", max_size=3),
        st.lists(st.sampled_from([0, 0, 0, 1, 2, 3]), min_size=1, max_size=7),
    ),
    examples=[(("", [1, 3]), 0), (("", [0, 1, 2]), 2), (("a", [2, 0]), 0), (("a", [1, 0]), None)],
    oracle=nearest_fit,
    properties=[has_room],
    names={
        "route_client": ["pick_backend", "backend_for"],
        "client": ["client_id", "caller"],
        "free_slots": ["capacity", "spare"],
        "home": ["preferred", "origin"],
        "step": ["offset", "distance"],
    },
)
