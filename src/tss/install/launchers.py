"""The programs in skill-tools/bin.

The folder may be mounted or synced on several machines. So a launcher finds the library from its
own location, and tries in turn each Python that tss has been installed with.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from tss.common.files import read_or_none, write_atomically
from tss.install.library import TEMPLATES

# These go inside shell, JSON and Python strings as they are: no quotes, `$` or backslashes.
BROKEN = "tss: skill search is not working, so Claude cannot see what your skills do"
REPAIR = (
    "In a clone of toolsearch-for-skills, run python3 install.py to repair it, "
    "or python3 uninstall.py to get the descriptions back."
)

_MODULES = {
    "tss-hook": "tss.hooks.main",
    "tss-search": "tss.cli.tss_search",
    "tss": "tss.cli.launched",
}
_FOR_WINDOWS = ("tss-hook.json", "tss-hook.ps1", "tss-hook.py", "tss-search.ps1", "tss.cmd")
NAMES = (*_FOR_WINDOWS, *_MODULES)

# `python missing.py` exits 2, which would block the prompt. This exits 1.
_RUN_SCRIPT = "import sys; exec(open(sys.argv[-1], 'rb').read())"


@dataclass(frozen=True)
class Runtime:
    python: str
    library: str  # The name of its folder in skill-tools/lib.

    @property
    def is_for_windows(self) -> bool:
        return not self.python.startswith("/")

    def is_sound(self) -> bool:
        """A library's name goes into the launchers without quotes."""
        return isinstance(self.python, str) and bool(re.fullmatch(r"[\w.-]+", self.library))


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
    """Code for `python -c`, whose first argument is the library."""
    start = f"import sys; sys.path.append(sys.argv.pop(1)); sys.argv[0] = '{name}'; "
    if name == "tss":
        return f"{start}from {_MODULES[name]} import main; sys.exit(main())"
    # These two flush what they print and leave nothing to finalise. Collecting garbage and
    # taking the interpreter apart would add a third of Python's start-up time to each run.
    return f"{start}import gc; gc.disable(); import os, {_MODULES[name]} as m; os._exit(m.main())"


def _fill(template: str, name: str, lines: Sequence[str], library: str) -> str:
    """`lines` try each runtime. `library` is for a Python that is only found on PATH."""
    fields = {
        "NAME": name,
        "RUNTIMES": "\n".join(lines),
        "LIBRARY": library,
        "MODULE_FILE": _MODULES[name].replace(".", "/") + ".py",
        "START": _start(name),
        "RUN_SCRIPT": _RUN_SCRIPT,
        "BROKEN": BROKEN,
        "REPAIR": REPAIR,
    }
    text = (TEMPLATES / template).read_text("utf-8")
    return re.sub("@([A-Z_]+)@", lambda match: fields[match[1]], text)


def render(runtimes: Sequence[Runtime]) -> dict[str, bytes]:
    """File name -> content. Windows gets the shell scripts too, for Git Bash."""
    lines = []
    for runtime in runtimes:
        python = runtime.python
        if runtime.is_for_windows:  # As Git Bash writes it. `C:/x` is a relative path elsewhere.
            python = re.sub("^(.):", lambda drive: "/" + drive[1].lower(), python).replace(
                "\\", "/"
            )
        lines.append(f"try_runtime {shlex.quote(python)} {runtime.library}")
    templates = {"tss-hook": "hook.sh", "tss-search": "launcher.sh", "tss": "launcher.sh"}
    files = {
        name: os.fsencode(_fill(template, name, lines, runtimes[0].library))
        for name, template in templates.items()
    }
    if windows := [runtime for runtime in runtimes if runtime.is_for_windows]:
        files.update(_render_for_windows(windows))
    return files


def _render_for_windows(runtimes: Sequence[Runtime]) -> dict[str, bytes]:
    library = runtimes[0].library
    batch_lines, powershell_lines = [], []
    for runtime in reversed(runtimes):  # In cmd.exe the last line that applies wins.
        python = runtime.python.replace("%", "%%")
        assign = f'set "TSS_PYTHON={python}" & set "TSS_LIBRARY={runtime.library}"'
        batch_lines.append(f'if exist "{python}" {assign}')
    for runtime in runtimes:
        # PowerShell takes curly single quotes for straight ones.
        python = re.sub("['‘’‚‛]", r"\g<0>\g<0>", runtime.python)
        powershell_lines.append(f"    @{{ python = '{python}'; library = '{runtime.library}' }}")
    batch = _fill("launcher.cmd", "tss", batch_lines, library).replace("\n", "\r\n")
    search = _fill("launcher.ps1", "tss-search", powershell_lines, library)
    hook = _fill("hook.ps1", "tss-hook", powershell_lines, library)
    return {
        "tss.cmd": batch.encode("oem" if os.name == "nt" else "cp437", "replace"),
        "tss-search.ps1": search.encode("utf-8-sig"),
        "tss-hook.ps1": hook.encode("utf-8-sig"),
        "tss-hook.py": _fill("hook.py.in", "tss-hook", [], library).encode("ascii"),
        # For the mod, which has no shell. It adds the path of tss-hook.py to each command.
        "tss-hook.json": json.dumps([_windows_hook(runtime) for runtime in runtimes]).encode(),
    }


def _windows_hook(runtime: Runtime) -> list[str]:
    return [runtime.python, "-I", "-S", "-c", _RUN_SCRIPT, runtime.library]


def are_written(folder: str, files: dict[str, bytes]) -> bool:
    paths = {os.path.join(folder, name): content for name, content in files.items()}
    return all(read_or_none(path) == paths[path] and os.access(path, os.X_OK) for path in paths)


def write(folder: str, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        write_atomically(os.path.join(folder, name), content, mode=0o755)


def command(folder: str, name: str, runtime: Runtime) -> list[str]:
    """How this process can run the launcher `name`."""
    if os.name != "nt":
        return [os.path.join(folder, name)]
    if name == "tss-hook":
        return [*_windows_hook(runtime), os.path.join(folder, "tss-hook.py")]
    library = os.path.join(os.path.dirname(folder), "lib", runtime.library)
    return [runtime.python, "-I", "-S", "-c", _start(name), library]
