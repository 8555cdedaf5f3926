"""Random streams that depend on their key alone, not on the hash seed or Python version."""

import hashlib
import operator
import reprlib
import secrets
from collections.abc import Sequence
from typing import Any, TypeVar

from buglab.errors import RequestError

T = TypeVar("T")
MAX_SEED_BITS = 256


def resolve_seed(seed: Any) -> int:
    """The given integer, or a newly drawn one for None."""
    if seed is None:
        return secrets.randbits(53)
    if isinstance(seed, bool) or not hasattr(type(seed), "__index__"):
        raise RequestError(f"seed must be an integer, not {reprlib.repr(seed)}")
    number = operator.index(seed)
    if number.bit_length() > MAX_SEED_BITS:
        raise RequestError(f"seed must be an integer of at most {MAX_SEED_BITS} bits")
    return number


def stable_hash(*key: str | int) -> int:
    """A 63-bit hash. Use it on (seed, index) pairs: `seed + index` makes nearby runs overlap."""
    text = "\0".join(map(str, key)).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()) >> 1


class Stream:
    """The choices for one (version, seed, purpose) key."""

    def __init__(self, *key: str | int) -> None:
        self._key = stable_hash(*key)
        self._drawn = 0

    def below(self, bound: int) -> int:
        self._drawn += 1
        return stable_hash(self._key, self._drawn) % bound

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def pick_weighted(self, items: Sequence[T], weights: Sequence[int]) -> T:
        point = self.below(sum(weights))
        for item, weight in zip(items, weights, strict=True):
            point -= weight
            if point < 0:
                return item
        raise AssertionError("the point lies below the sum of the weights")

    def shuffled(self, items: Sequence[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.below(last + 1)
            result[last], result[other] = result[other], result[last]
        return result
