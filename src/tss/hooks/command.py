"""Running the `tss` command for a user who typed `/tss stats` inside Claude Code."""

from __future__ import annotations

import os
import subprocess
import sys

from tss.place import Place

# A process of its own, because the command is slow to import, may take long, and prints.
_START = (
    "import os, sys; sys.path[:] = sys.argv.pop(1).split(os.pathsep); "
    "from tss.cli.app import main; sys.exit(main())"
)
_MARGIN_COLUMNS = 6  # Claude Code indents what it shows.


def run_tss(place: Place, arguments: list[str], *, columns: int, time_limit_s: float) -> str:
    """What the command prints, its errors included."""
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _START, os.pathsep.join(sys.path), *arguments],
            cwd=place.cwd,
            env={**os.environ, "COLUMNS": str(max(columns - _MARGIN_COLUMNS, 60))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=time_limit_s,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        return f"That takes over {time_limit_s:g} seconds. Run `tss {arguments[0]}` in a terminal."
    except (OSError, ValueError) as error:
        return f"Could not run `tss {arguments[0]}` ({error}). Run it in a terminal."
    return done.stdout.decode("utf-8", "replace")
