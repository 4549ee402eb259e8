"""The programs in skill-tools/bin, and the hook entries that name them."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from pathlib import PureWindowsPath
from typing import Any

from tss.install.library import TEMPLATES

# These go inside shell, JSON and Python strings as they are: no quotes, `$` or backslashes.
BROKEN = "tss: skill search is not working, so Claude cannot see what your skills do"
REPAIR = (
    "In a clone of toolsearch-for-skills, run python3 install.py to repair it, "
    "or python3 uninstall.py to get the descriptions back."
)

_MODULES = {
    "tss": "tss.cli.launched",
    "tss-search": "tss.cli.tss_search",
    "tss-hook": "tss.hooks.main",
}
NAMES = (*_MODULES, "tss.cmd", "tss-search.ps1", "tss-hook.py", "tss-hook.json")


def real_python() -> str:
    """The interpreter itself: not a virtual environment's, which may go, nor a slow shim."""
    found = os.path.realpath(sys.executable)
    if sys.prefix != sys.base_prefix:
        name = "python.exe" if os.name == "nt" else "bin/python{}.{}".format(*sys.version_info)
        base = os.path.join(sys.base_prefix, name)
        if found.startswith(os.path.realpath(sys.prefix) + os.sep) and os.path.exists(base):
            return os.path.realpath(base)  # The environment holds a copy, not a link.
    return found


def _start(name: str) -> str:
    """Code for `python -c`. A script would not do: `python missing.py` exits 2."""
    start = f"import sys; sys.path.append(sys.argv.pop(1)); sys.argv[0] = '{name}'; "
    if name == "tss":
        return f"{start}from {_MODULES[name]} import main; sys.exit(main())"
    # These two flush what they print and leave nothing to finalise. Collecting garbage and
    # taking the interpreter apart would add a third of Python's start-up time to each run.
    return f"{start}import gc; gc.disable(); import os, {_MODULES[name]} as m; os._exit(m.main())"


def _fill(template: str, name: str, *, python: str, library: str, library_name: str) -> str:
    fields = {
        "NAME": name,
        "PYTHON": python,
        "LIBRARY": library,
        "LIBRARY_NAME": library_name,
        "MODULE_FILE": _MODULES[name].replace(".", "/") + ".py",
        "START": _start(name),
        "BROKEN": BROKEN,
        "REPAIR": REPAIR,
    }
    text = (TEMPLATES / template).read_text("utf-8")
    return re.sub("@([A-Z_]+)@", lambda match: fields[match[1]], text)


def render(python: str, library: str, *, windows: bool) -> dict[str, bytes]:
    """File name -> content. Windows gets the shell scripts too, for Git Bash."""
    library_name = re.split(r"[/\\]", library)[-1]

    def fill(template: str, name: str, python: str = "", library: str = "") -> str:
        return _fill(template, name, python=python, library=library, library_name=library_name)

    words = [shlex.quote(p.replace("\\", "/") if windows else p) for p in (python, library)]
    files = {name: os.fsencode(fill("launcher.sh", name, *words)) for name in ("tss-search", "tss")}
    if not windows:
        return {**files, "tss-hook": os.fsencode(fill("hook.sh", "tss-hook", *words))}
    bin_folder = str(PureWindowsPath(library).parent.parent / "bin")
    batch = fill("launcher.cmd", "tss", python.replace("%", "%%")).replace("\n", "\r\n")
    # PowerShell takes curly single quotes for straight ones.
    literal = "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", python) + "'"
    return {
        **files,
        "tss.cmd": batch.encode("oem" if os.name == "nt" else "cp437", "replace"),
        "tss-search.ps1": fill("launcher.ps1", "tss-search", literal).encode("utf-8-sig"),
        "tss-hook.json": json.dumps(hook_command(bin_folder, python, windows=True)).encode(),
        "tss-hook.py": fill("hook.py.in", "tss-hook", library=ascii(library)).encode("ascii"),
    }


def command(folder: str, name: str, python: str, library: str) -> list[str]:
    """How this process can run the launcher `name`."""
    if os.name != "nt":
        return [os.path.join(folder, name)]
    if name == "tss-hook":
        return hook_command(folder, python, windows=True)
    return [python, "-I", "-S", "-c", _start(name), library]


def hook_command(folder: str, python: str, *, windows: bool) -> list[str]:
    if not windows:
        return [os.path.join(folder, "tss-hook")]
    start = "import sys; exec(open(sys.argv[1], 'rb').read())"
    return [python, "-I", "-S", "-c", start, os.path.join(folder, "tss-hook.py")]


def events() -> dict[str, dict[str, Any]]:
    """The events that run the hook, with each one's timeout and matcher."""
    return dict(json.loads((TEMPLATES / "hooks.json").read_bytes())["events"])


def hook_groups(hook_command: list[str]) -> dict[str, dict[str, Any]]:
    """Event -> its entry. With `args`, even empty, the host runs no shell (2.1.139 and later)."""
    program, *arguments = hook_command
    groups = {}
    for event, group in events().items():
        handler = {"type": "command", "command": program, "args": arguments}
        timeout = group.pop("timeout")
        groups[event] = {**group, "hooks": [{**handler, "timeout": timeout}]}
    return groups
