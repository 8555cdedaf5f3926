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
    "sqlite3",
)

# The allowed modules import these on first use, when no file can be opened any more.
_LAZY = (
    *("_strptime", "_pylong", "encodings.ascii", "encodings.cp1252", "encodings.cp437"),
    *("encodings.idna", "encodings.latin_1", "encodings.hex_codec", "encodings.punycode"),
    *("encodings.raw_unicode_escape", "encodings.rot_13", "encodings.unicode_escape"),
    *("encodings.utf_16", "encodings.utf_16_be", "encodings.utf_16_le", "encodings.utf_32"),
    *("encodings.utf_32_be", "encodings.utf_32_le", "encodings.utf_8_sig", "sqlite3.dump"),
)

PRELOADS = (LEAN, COMMON, ALLOWED + _LAZY)
"""What each size of zygote holds."""

NOW = 1_700_000_000
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")


def preload(size: int) -> None:
    for name in PRELOADS[size]:
        package = name.partition(".")[0]
        if package in sys.stdlib_module_names:
            try:
                __import__(name)
            except ImportError:
                # Python can be built without SQLite, and then only code that imports it fails.
                if package != "sqlite3":
                    raise


_unpinned = ["time", "datetime", "random"]


def pin_loaded() -> None:
    """Take the clock and chance out of the modules that have been loaded so far."""
    for name in [name for name in _unpinned if name in sys.modules]:
        _unpinned.remove(name)
        _pin(name)


def _pin(name: str) -> None:
    module: Any = sys.modules[name]
    if name == "time":
        for clock in _CLOCKS:
            setattr(module, clock, lambda *which: float(NOW))
            setattr(module, f"{clock}_ns", lambda *which: NOW * 10**9)
        for reader in ("gmtime", "localtime", "ctime"):
            real = getattr(module, reader)
            setattr(module, reader, lambda at=None, real=real: real(NOW if at is None else at))
        now, strftime, asctime = module.gmtime(), module.strftime, module.asctime
        module.strftime = lambda form, at=now: strftime(form, at)
        module.asctime = lambda at=now: asctime(at)
        module.sleep = lambda seconds: None
    elif name == "datetime":
        # The C class takes no new attribute, and a subclass would show in isinstance and repr.
        members = gc.get_referents(vars(module.datetime))[0]
        members["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(NOW, tz))
        members["utcnow"] = members["today"] = classmethod(lambda cls: cls.fromtimestamp(NOW))
        gc.get_referents(vars(module.date))[0]["today"] = members["today"]
    elif name == "random":
        seed = module.Random.seed
        module.Random.seed = lambda self, a=None, version=2: seed(self, a or 0, version)
        module.seed = module._inst.seed
        module.seed()
