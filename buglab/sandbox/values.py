"""Plain data as bytes and as Python text.

The bytes are marshal's version 2, which a child writes at C speed. `marshal.loads` is not safe on
hostile input, so the parent reads them with the small decoder here.
"""

import ast
import marshal
import math
import struct
from typing import Any

from buglab.sandbox.code import parse
from buglab.sandbox.guest.child import FORMAT

MAX_DEPTH = 100
_INT, _FLOAT, _COMPLEX = struct.Struct("<i"), struct.Struct("<d"), struct.Struct("<dd")
_CONSTANTS = {ord("N"): None, ord("T"): True, ord("F"): False}
_COLLECTIONS = {ord("["): list, ord("("): tuple, ord("<"): set, ord(">"): frozenset}
_SMALL, _LONG, _REAL, _IMAGINARY, _TEXT, _BYTES, _DICT, _END = b"ilgyus{0"
_MAX_DECIMAL_BITS = 2000


def encode(value: Any) -> bytes:
    return marshal.dumps(value, FORMAT)


def decode(data: bytes) -> Any:
    """The value in `data`, in exact built-in types. Anything else raises ValueError."""
    try:
        value, end = _decode(data, 0, 0)
    except (IndexError, TypeError, struct.error) as error:
        raise ValueError("not plain data") from error
    if end != len(data):
        raise ValueError("not plain data")
    return value


def _decode(data: bytes, at: int, depth: int) -> tuple[Any, int]:
    tag = data[at]
    at += 1
    if tag == _SMALL:
        return _INT.unpack_from(data, at)[0], at + 4
    if tag in _CONSTANTS:
        return _CONSTANTS[tag], at
    if tag == _REAL:
        return _FLOAT.unpack_from(data, at)[0], at + 8
    if tag == _IMAGINARY:
        return complex(*_COMPLEX.unpack_from(data, at)), at + 16
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if tag == _DICT:
        mapping = {}
        while data[at] != _END:
            key, at = _decode(data, at, depth + 1)
            mapping[key], at = _decode(data, at, depth + 1)
        return mapping, at + 1
    size = _INT.unpack_from(data, at)[0]
    at += 4
    if abs(size) > len(data) - at or (size < 0 and tag != _LONG):
        raise ValueError("not plain data")
    if tag == _TEXT:
        return data[at : at + size].decode(errors="surrogatepass"), at + size
    if tag in _COLLECTIONS:
        items = []
        for _ in range(size):
            item, at = _decode(data, at, depth + 1)
            items.append(item)
        return _COLLECTIONS[tag](items), at
    if tag == _BYTES:
        return data[at : at + size], at + size
    if tag == _LONG:
        digits = struct.Struct(f"<{abs(size)}H").unpack_from(data, at)
        number = int("".join([f"{digit:015b}" for digit in reversed(digits)]) or "0", 2)
        return -number if size < 0 else number, at + 2 * abs(size)
    raise ValueError("not plain data")


def show(value: Any) -> str:
    """`repr`, but the same under every hash seed, and for integers of any size."""
    kind = type(value)
    if kind is list:
        return f"[{show_all(value)}]"
    if kind is tuple:
        return f"({show_all(value)}{',' if len(value) == 1 else ''})"
    if kind is dict:
        return "{" + ", ".join([f"{show(k)}: {show(v)}" for k, v in value.items()]) + "}"
    if kind is set or kind is frozenset:
        items = sorted(map(show, value), key=lambda text: (len(text), text))
        return "{" + ", ".join(items) + "}" if items else "set()"
    if kind is int and value.bit_length() > _MAX_DECIMAL_BITS:
        return hex(value)
    if kind is float and math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    return repr(value)


def show_all(values: Any) -> str:
    """An argument list."""
    return ", ".join(map(show, values))


def read(text: str) -> Any:
    """The value that `show` wrote. Text that is not a literal raises ValueError."""
    try:
        return ast.literal_eval(parse(text.strip(), "eval"))
    except (SyntaxError, TypeError) as error:
        raise ValueError(f"not a Python literal: {error}") from None


def read_all(text: str) -> tuple[Any, ...]:
    """The arguments that `show_all` wrote."""
    return tuple(read(f"[{text}]"))
