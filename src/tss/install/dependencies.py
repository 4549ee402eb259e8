"""Finding the libraries that tss needs, or fetching them. Standard library only."""

from __future__ import annotations

import base64
import csv
import fnmatch
import hashlib
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from email.parser import HeaderParser
from pathlib import Path

from tss.common.errors import TssError
from tss.common.text import printable

# As in pyproject.toml, which an installed copy does not have. A test keeps the two equal.
REQUIREMENTS = (
    "orjson>=3.9",
    "platformdirs>=4.2",
    "prompt_toolkit>=3.0.40",
    "PyStemmer>=3,<4",
    "pyyaml>=6",
    "rich>=13",
    "snowballstemmer>=3,<4",
    "typer>=0.18,<0.29",
)

Files = dict[str, Path]  # A path inside the library, with `/` -> the file to copy there.

# Everything is copied but what is named here, so a new module of a library is never lost.
# tests/install/test_library.py checks each import of tss, and runs each command, on the copy.
_UNUSED_DISTRIBUTIONS = ("markdown-it-py", "pygments")  # rich's Markdown and syntax colouring.
_UNUSED_FILES = (
    # Scripts, bytecode, type stubs and hidden files.
    "../*",
    "/*",
    "bin/*",
    "Scripts/*",
    "*.pyc",
    "*.pyi",
    "*/py.typed",
    "*/.*",
    # Notes of the build and of the installer. The metadata and the licences stay.
    *(f"*.dist-info/{name}" for name in ("INSTALLER", "REQUESTED", "WHEEL", "*.json")),
    # The modules that need the two distributions above, and some that only applications import.
    *(f"rich/{name}.py" for name in ("markdown", "syntax", "traceback", "logging", "__main__")),
    "typer/rich_utils.py",
    "typer/cli.py",
    "typer/__main__.py",
    "typer/testing.py",
    "prompt_toolkit/contrib/*",
    # Other languages' stemmers. The package's __init__.py would import them all.
    "snowballstemmer/__init__.py",
    "snowballstemmer/[!e]*_stemmer.py",
    "snowballstemmer/e[!n]*_stemmer.py",
    # An optional accelerator, and tables for a function that prompt_toolkit does not call.
    "wcwidth/_wcwidth_c.*",
    "wcwidth/table_grapheme_overrides/_known_*",
)
_UNUSED = re.compile("|".join(map(fnmatch.translate, _UNUSED_FILES)))


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def _satisfies(version: str, requirement: str) -> bool:
    """Only `>=` and `<` are checked. The installer that put a library here saw to the rest."""
    padded = (*_numbers(version), 0, 0)
    return all(
        (padded >= _numbers(bound)) == (operator == ">=")
        for operator, bound in re.findall(r"(>=|<) *([\d.]+)", requirement)
    )


def _recorded_files(info: Path) -> Files | None:
    """A distribution's files, or None unless each is as its RECORD says."""
    files: Files = {}
    with open(info / "RECORD", encoding="utf-8", newline="") as record:
        for name, checksum, *_ in filter(None, csv.reader(record)):
            if _UNUSED.match(name):
                continue
            files[name] = info.parent / name
            digest = hashlib.sha256(files[name].read_bytes()).digest()
            actual = "sha256=" + base64.urlsafe_b64encode(digest).decode().rstrip("=")
            if checksum.startswith("sha256=") and checksum != actual:
                return None
    return files


def find(folders: Sequence[str]) -> Files | None:
    """The files of every requirement and of theirs, or None if any is missing, old or damaged."""
    installed: dict[str, Path] = {}
    for folder in folders:
        for info in sorted(Path(folder).glob("*.*-info")):
            installed.setdefault(_canonical(info.stem.partition("-")[0]), info)
    files: Files = {}
    seen = set()
    pending = list(REQUIREMENTS)
    while pending:
        requirement, _, marker = pending.pop().partition(";")
        name = _canonical(re.split(r"[^\w.-]", requirement)[0])
        if name in _UNUSED_DISTRIBUTIONS:
            continue
        if "extra" in marker or (marker and name not in installed):
            continue  # Markers are not evaluated: a library for other platforms is not here.
        try:
            info = installed[name]
            metadata = HeaderParser().parsestr((info / "METADATA").read_text("utf-8"))
            if not marker and not _satisfies(metadata["Version"] or "", requirement):
                return None
            own = {} if name in seen else _recorded_files(info)
        except (KeyError, OSError, ValueError):  # A system package often has no RECORD.
            return None
        if own is None:
            return None
        if name not in seen:
            seen.add(name)
            files.update(own)
            pending += metadata.get_all("Requires-Dist", [])
    return files


def _installers(target: str) -> list[list[str]]:
    """`--target` touches no environment, so it works on a PEP 668 Python that has no venv."""
    commands = []
    if uv := shutil.which("uv"):
        commands.append([uv, "pip", "install", "--no-cache", "--python", sys.executable])
    options = ["install", "--no-cache-dir", "--no-compile", "--no-input", "--no-user"]
    pips = [[sys.executable, "-B", "-m", "pip"]]
    if pip := shutil.which("pip3") or shutil.which("pip"):
        pips.append([pip, "--python", sys.executable])
    for command in pips:
        if subprocess.run([*command, "--version"], capture_output=True).returncode == 0:
            commands.append([*command, *options])
            break
    return [[*command, "--target", target, *REQUIREMENTS] for command in commands]


def _fetch(folder: str) -> Files:
    target = os.path.join(folder, "site")
    environment = {
        **os.environ,
        "PYTHONDONTWRITEBYTECODE": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_REQUIRE_VIRTUALENV": "0",
        "TMPDIR": folder,
    }
    commands = _installers(target)
    if not commands:
        raise TssError(
            "tss needs pip or uv to fetch its libraries, and found neither. Nothing was changed.",
            remedy="Install one (`python3 -m ensurepip`, `sudo apt install python3-pip` or "
            "`brew install uv`), then run the same command again.",
        )
    for command in commands:
        shutil.rmtree(target, ignore_errors=True)
        done = subprocess.run(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        if done.returncode == 0 and (files := find([target])):
            sys.path.insert(0, target)
            importlib.invalidate_caches()
            return files
    last_lines = printable(done.stderr.decode(errors="replace")).strip().splitlines()[-3:]
    raise TssError(
        "\n    ".join(["tss could not fetch its libraries. Nothing was changed.", *last_lines]),
        remedy="Check the network and your pip or uv configuration, then run the same command "
        "again.",
    )


@contextmanager
def provided(
    folders: Sequence[str], *, spare: Sequence[str], on_fetch: Callable[[], None]
) -> Iterator[Files]:
    """Make every requirement importable, and give their files.

    They come from `folders` (part of sys.path), else from one of the `spare` folders, else from
    the package index into a temporary folder.
    """
    if files := find(folders):
        yield files
        return
    for folder in spare:
        if files := find([folder]):
            sys.path.insert(0, folder)
            yield files
            return
    on_fetch()
    folder = tempfile.mkdtemp(prefix="tss-")
    try:
        yield _fetch(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps loaded modules locked.
