"""Which standard modules submitted code may import, and how they are made repeatable."""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LEAN = (
    *("__future__", "abc", "bisect", "collections", "collections.abc", "functools", "heapq"),
    *("itertools", "math", "operator", "sys", "time", "types"),
)
"""A fork costs in proportion to what is loaded, so code that needs no more gets a small zygote."""

COMMON = (
    *(*LEAN, "calendar", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions"),
    *("json", "numbers", "re", "string", "struct", "textwrap", "typing", "warnings"),
)

ALLOWED = (
    *(*COMMON, "array", "ast", "base64", "binascii", "builtins", "cmath", "codecs", "colorsys"),
    *("contextlib", "csv", "difflib", "fnmatch", "graphlib", "hashlib", "hmac", "html", "io"),
    *("ipaddress", "keyword", "logging", "posixpath", "pprint", "queue", "random", "reprlib"),
    *("shlex", "statistics", "traceback", "unicodedata", "urllib.parse", "weakref", "zlib"),
)

# The allowed modules import these on first use, when no file can be opened any more.
_LAZY = (
    *("_strptime", "_pylong", "encodings.ascii", "encodings.cp1252", "encodings.cp437"),
    *("encodings.idna", "encodings.latin_1", "encodings.hex_codec", "encodings.punycode"),
    *("encodings.raw_unicode_escape", "encodings.rot_13", "encodings.unicode_escape"),
    *("encodings.utf_16", "encodings.utf_16_be", "encodings.utf_16_le", "encodings.utf_32"),
    *("encodings.utf_32_be", "encodings.utf_32_le", "encodings.utf_8_sig"),
)

PRELOADS = (LEAN, COMMON, ALLOWED + _LAZY)
"""What each size of zygote holds."""

NOW = 1_700_000_000


def preload(size: int) -> None:
    for name in PRELOADS[size]:
        if name.partition(".")[0] in sys.stdlib_module_names:
            __import__(name)


def pin(name: str) -> None:
    """Take the clock and chance out of the loaded module `name`."""
    module: Any = sys.modules[name]
    if name == "time":
        for clock in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
            setattr(module, clock, lambda: float(NOW))
            setattr(module, f"{clock}_ns", lambda: NOW * 10**9)
        for reader in ("gmtime", "localtime", "ctime"):
            setattr(module, reader, lambda at=NOW, real=getattr(module, reader): real(at))
        module.sleep = lambda seconds: None
    elif name == "datetime":
        # The C class takes no new attribute, and a subclass would show in isinstance and repr.
        members = gc.get_referents(vars(module.datetime))[0]
        members["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(NOW, tz))
        members["utcnow"] = members["today"] = classmethod(lambda cls: cls.fromtimestamp(NOW))
    elif name == "random":
        seed = module.Random.seed
        module.Random.seed = lambda self, a=None, version=2: seed(self, a or 0, version)
        module.seed = module._inst.seed
        module.seed()
