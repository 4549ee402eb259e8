"""Which libraries tss needs, and which of their files. Standard library only."""

from __future__ import annotations

import base64
import csv
import fnmatch
import hashlib
import re
from collections.abc import Sequence
from email.parser import HeaderParser
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# hooks/ and pyproject.toml lie beside this module in a wheel or an installed copy.
PROJECT = PACKAGE / "install"
if not (PROJECT / "hooks").is_dir():
    PROJECT = PACKAGE.parents[1]

Files = dict[str, Path]  # A path inside the library, with `/` -> the file to copy there.


def _read_requirements() -> tuple[str, ...]:
    """pyproject.toml's, without their markers. Python has no TOML parser before 3.11."""
    text = (PROJECT / "pyproject.toml").read_text("utf-8")
    listed = text.partition("\ndependencies = [")[2].partition("\n]")[0]
    return tuple(re.findall(r'^ *"([^";]+)', listed, re.MULTILINE))


REQUIREMENTS = _read_requirements()
# Compiled libraries that tss can run without, and what is slower then.
OPTIONAL = {"orjson": "reading transcripts and the index", "PyStemmer": "indexing"}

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


def name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _distribution(info_folder: str) -> str:
    """The canonical name in `PyYAML-6.0.dist-info`."""
    return _canonical(Path(info_folder).stem.partition("-")[0])


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def _satisfies(version: str, requirement: str) -> bool:
    """Only `>=` and `<` are checked. The installer that put a library here saw to the rest."""
    padded = (*_numbers(version), 0, 0)
    return all(
        (padded >= _numbers(bound)) == (operator == ">=")
        for operator, bound in re.findall(r"(>=|<) *([\d.]+)", requirement)
    )


def _recorded_files(info: Path) -> Files:
    """The files of a distribution that tss uses. Raises unless each is as its RECORD says."""
    files: Files = {}
    with open(info / "RECORD", encoding="utf-8", newline="") as record:
        for name, checksum, *_ in filter(None, csv.reader(record)):
            if _UNUSED.match(name):
                continue
            files[name] = info.parent / name
            digest = hashlib.sha256(files[name].read_bytes()).digest()
            actual = "sha256=" + base64.urlsafe_b64encode(digest).decode().rstrip("=")
            if checksum.startswith("sha256=") and checksum != actual:
                raise ValueError(f"{name} has been changed")
    return files


def find(requirements: Sequence[str], folders: Sequence[str]) -> Files | None:
    """The files of the requirements and of theirs, or None if any is missing, old or damaged."""
    installed: dict[str, Path] = {}
    for folder in folders:
        for info in sorted(Path(folder).glob("*.*-info")):
            installed.setdefault(_distribution(info.name), info)
    files: Files = {}
    copied = set()
    pending = list(requirements)
    while pending:
        requirement, _, marker = pending.pop().partition(";")
        name = _canonical(name_of(requirement))
        if name in _UNUSED_DISTRIBUTIONS or "extra" in marker:
            continue
        if marker and name not in installed:
            continue  # Markers are not evaluated: a library for other platforms is not here.
        try:
            metadata = HeaderParser().parsestr((installed[name] / "METADATA").read_text("utf-8"))
            if not marker and not _satisfies(metadata["Version"] or "", requirement):
                return None
            if name in copied:
                continue
            files.update(_recorded_files(installed[name]))
        except (KeyError, OSError, ValueError):  # A system package often has no RECORD.
            return None
        copied.add(name)
        pending += metadata.get_all("Requires-Dist", [])
    return files


def missing(files: Files) -> list[str]:
    """The names of the requirements that `files` lacks."""
    present = {_distribution(name.split("/")[0]) for name in files if name.endswith("/METADATA")}
    return [name for name in map(name_of, REQUIREMENTS) if _canonical(name) not in present]
