"""Making the libraries importable: from this Python, an earlier install or the package index.

Standard library only. Only wheels are fetched, so an install never needs a compiler. Nothing in
the working folder is run or imported: every program is named by its full path, and starts in an
empty temporary folder.
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tss.common.errors import TssError
from tss.common.text import printable
from tss.install import dependencies
from tss.install.dependencies import OPTIONAL, Files, name_of

# Run with the folder as its argument. Its stdin ends when the installer exits.
_CLEANER = """
import os, shutil, sys, time
sys.stdin.read()
for attempt in range(200):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.05)
"""


@dataclass(frozen=True)
class _Download:
    folder: str
    files: Files | None  # None when it failed.
    errors: str


def _remove_after_exit(folder: str) -> None:
    """Windows cannot delete a compiled module until the process that imported it has ended."""
    if sys.platform == "win32":
        reader, _open_until_exit = os.pipe()
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _CLEANER, folder],
            cwd=os.path.dirname(folder),
            stdin=reader,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )


@contextmanager
def _temporary_folder() -> Iterator[str]:
    folder = os.path.abspath(tempfile.mkdtemp(prefix="tss-"))
    try:
        _remove_after_exit(folder)
        Path(folder, "uv.toml").touch()  # Or uv would obey one in a folder above, such as /tmp.
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run(command: list[str], folder: str) -> subprocess.CompletedProcess[bytes]:
    environment = {
        **os.environ,
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_REQUIRE_VIRTUALENV": "0",
    }
    return subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
    )


def on_path(program: str) -> str | None:
    """`shutil.which(program)` would look in the working folder: on Windows, or for `.` in PATH."""
    if os.name == "nt":
        program += ".exe"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if found := shutil.which(os.path.join(folder, program)):
            return found
    return None


def _installers(folder: str) -> list[list[str]]:
    """The commands that can install here, the quickest first."""
    commands = []
    if uv := on_path("uv"):
        commands.append([uv, "pip", "install", "--no-cache", "--python", sys.executable])
    pips = [[sys.executable, "-m", "pip"]]
    if pip := on_path("pip3") or on_path("pip"):
        pips.append([pip, "--python", sys.executable])
    for command in pips:
        if _run([*command, "--version"], folder).returncode == 0:
            options = ["--no-cache-dir", "--no-compile", "--no-input", "--no-user"]
            commands.append([*command, "install", *options])
            break
    return commands


def _download(groups: list[list[str]], installers: list[list[str]], folder: str) -> list[_Download]:
    """Install each group of requirements into a folder of its own, all at once."""

    def download(group: list[str]) -> _Download:
        target = errors = ""
        for installer in installers:
            target = tempfile.mkdtemp(dir=folder)
            # `--target` touches no environment, so it works on a PEP 668 Python with no venv.
            done = _run([*installer, "--only-binary", ":all:", "--target", target, *group], folder)
            if done.returncode == 0 and (files := dependencies.find(group, [target])):
                return _Download(target, files, "")
            errors = done.stderr.decode(errors="replace")
        return _Download(target, None, errors)

    with ThreadPoolExecutor(len(groups)) as pool:
        return list(pool.map(download, groups))


def _this_python() -> str:
    return f"Python {platform.python_version()} on {sysconfig.get_platform()}"


def _failure(needed: list[str], errors: str, installers: list[list[str]], folder: str) -> TssError:
    """Why `needed` could not be fetched.

    pip has the same words for a missing wheel and an index that is down, so try each one alone.
    """
    if not installers:
        return TssError(
            "tss needs pip or uv to fetch its libraries, and found neither. Nothing was changed.",
            remedy="Install one (`python3 -m ensurepip`, `sudo apt install python3-pip` or "
            "`brew install uv`), then run the same command again.",
        )
    alone = _download([[requirement] for requirement in needed], installers, folder)
    failed = [name_of(each) for each, download in zip(needed, alone) if not download.files]
    if 0 < len(failed) < len(needed):
        problem = f"tss needs {' and '.join(failed)}, and found no wheel for {_this_python()}."
        remedy = (
            "Run the same command with another Python, such as the release before this one. "
            f"Or build it first, with a compiler: `pip wheel {' '.join(failed)}`, and set "
            "PIP_FIND_LINKS to the full path of the folder that holds the result."
        )
    else:
        problem = f"tss could not fetch its libraries ({', '.join(map(name_of, needed))})."
        remedy = (
            "Check the network and your pip or uv configuration, then run the same command again."
        )
    last_lines = printable(errors).strip().splitlines()[-3:]
    return TssError("\n    ".join([f"{problem} Nothing was changed.", *last_lines]), remedy=remedy)


def _is_optional(group: list[str]) -> bool:
    return name_of(group[0]) in OPTIONAL


def _make_importable(group: list[str], folder: str) -> None:
    """An optional library goes last: its folder may hold other versions of the needed ones."""
    if _is_optional(group):
        sys.path.append(folder)
    else:
        sys.path.insert(1, folder)  # After install.py's own source: an earlier install has a tss.


def _fetch(groups: list[list[str]], folder: str) -> Files:
    installers = _installers(folder)
    files: Files = {}
    for group, download in zip(groups, _download(groups, installers, folder)):
        if download.files:
            _make_importable(group, download.folder)
            files.update(download.files)
        elif not _is_optional(group):
            raise _failure(group, download.errors, installers, folder)
    return files


def _find_here(group: list[str], folders: Sequence[str], earlier: Sequence[str]) -> Files | None:
    if files := dependencies.find(group, folders):
        return files
    for folder in earlier:
        if files := dependencies.find(group, [folder]):
            _make_importable(group, folder)
            return files
    return None


@contextmanager
def provided(
    folders: Sequence[str], *, earlier: Sequence[str], on_fetch: Callable[[], None]
) -> Iterator[Files]:
    """Make the libraries importable, and give their files. An optional one may be absent.

    They come from `folders` (part of sys.path), else from one of the `earlier` installs, else
    from the package index. The needed ones are taken as one group, so that their versions agree.
    """
    needed = [each for each in dependencies.REQUIREMENTS if name_of(each) not in OPTIONAL]
    optional = [[each] for each in dependencies.REQUIREMENTS if name_of(each) in OPTIONAL]
    files: Files = {}
    absent = []
    for group in (needed, *optional):
        if found := _find_here(group, folders, earlier):
            files.update(found)
        else:
            absent.append(group)
    with ExitStack() as cleanup:
        if absent:
            on_fetch()
            files.update(_fetch(absent, cleanup.enter_context(_temporary_folder())))
        yield files


def notes(files: Files) -> list[str]:
    """What to tell the user of the optional libraries that `files` lacks."""
    return [
        f"Going on without {name}: no wheel could be fetched for {_this_python()}. Results are "
        f"the same, and {OPTIONAL[name]} is slower. The next `tss install` tries again."
        for name in dependencies.missing(files)
    ]
