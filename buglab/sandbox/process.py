"""Starting and ending the interpreters that host submitted code."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# The interpreter may need these to start at all. Nothing else of the host's environment goes along.
_INHERITED = ("LD_LIBRARY_PATH", "SYSTEMROOT")


def start_guest(
    module: str, arguments: Sequence[object], flags: Sequence[str] = (), **options: Any
) -> subprocess.Popen[bytes]:
    """Run `guest.<module>.main()` in a new interpreter, which cannot import BugLab by that path."""
    folder = str(Path(__file__).parent)
    start = (
        f"import sys; sys.path.append({folder!r}); from guest.{module} import main; "
        "sys.path.pop(); main()"
    )
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return subprocess.Popen(
        # -I would be shorter, but it ignores PYTHONHASHSEED.
        [sys.executable, *flags, "-P", "-B", "-c", start, *map(str, arguments)],
        env=environment
        | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TZ": "UTC0", "LD_BIND_NOW": "1"},
        start_new_session=True,
        **options,
    )
