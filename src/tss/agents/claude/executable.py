"""Finding the user's Claude Code CLI, without the imports of `shutil.which`."""

from __future__ import annotations

import os


def find_cli() -> str:
    """The `claude` on PATH, or "". Relative entries are skipped: they name a project's files."""
    names = ("claude.exe", "claude.cmd") if os.name == "nt" else ("claude",)
    for folder in os.environ.get("PATH", "").split(os.pathsep):
        for name in names if os.path.isabs(folder) else ():
            path = os.path.join(folder, name)
            if os.access(path, os.X_OK) and os.path.isfile(path):
                return path
    return ""
