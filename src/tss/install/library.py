"""The self-contained copy of tss and its dependencies, in skill-tools/lib/<name>.

The name is a digest of the content. So a library that hooks are using is never rewritten, a
half-copied one is completed by the next run, and installing the same files again does nothing.
"""

from __future__ import annotations

import hashlib
import os
import platform
import py_compile
import re
import shutil
import sys
import warnings
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from tss import bundle
from tss.common.files import read_or_none, remove_quietly, write_atomically
from tss.common.progress import Progress
from tss.install import dependencies, fetch
from tss.install.dependencies import Files
from tss.place import Place

PACKAGE = dependencies.PACKAGE
TEMPLATES = dependencies.PROJECT / "hooks"

_NAME = re.compile(r"tss-(?P<python>.+)-[0-9a-f]{12}")
_BEFORE_BUNDLE = ("tss/__init__.py", "tss/bundle.py")  # These two load it.


@dataclass(frozen=True)
class Library:
    folder: Path
    files: Files
    outdated: list[str]  # Those of the files that are missing from the folder, or differ.

    @property
    def notes(self) -> list[str]:
        return fetch.notes(self.files)


def _python_tag() -> str:
    """Compiled modules load only where this is the same: `cpython-311-x86_64-linux-gnu`."""
    tag = EXTENSION_SUFFIXES[0].split(".")[1]
    if sys.platform == "darwin":  # There the suffix does not name the processor.
        tag += f"-{platform.machine()}"
    return tag


def is_for_another_python(folder: str | Path) -> bool:
    match = _NAME.fullmatch(os.path.basename(folder))
    return bool(match and match["python"] != _python_tag())


def installed(place: Place) -> list[Path]:
    """Every library in skill-tools, finished or not."""
    return sorted(p for p in Path(place.tools, "lib").glob("tss-*") if _NAME.fullmatch(p.name))


def dependency_files(place: Place, progress: Progress) -> AbstractContextManager[Files]:
    """Inside this context, all of tss can be imported."""
    on_path = filter(os.path.isabs, sys.path)  # `python -c` adds "", the working folder.
    return fetch.provided(
        [folder for folder in on_path if not is_for_another_python(folder)],
        earlier=[str(folder) for folder in installed(place) if not is_for_another_python(folder)],
        on_fetch=lambda: progress("Fetching libraries", 0, 0),
    )


def _files_under(folder: Path, prefix: str) -> Files:
    """Hidden folders count, since the mod has one. Hidden files are an editor's or a desktop's."""
    return {
        f"{prefix}/{path.relative_to(folder).as_posix()}": path
        for path in folder.rglob("[!.]*")
        if path.parent.name != "__pycache__" and path.is_file()
    }


def _own_files() -> Files:
    return {
        **_files_under(PACKAGE, "tss"),
        **_files_under(TEMPLATES, "tss/install/hooks"),
        "tss/install/pyproject.toml": dependencies.PROJECT / "pyproject.toml",
    }


def plan(place: Place, dependency_files: Files) -> Library:
    files = dict(sorted({**dependency_files, **_own_files()}.items()))
    digests = {name: hashlib.sha256(path.read_bytes()).digest() for name, path in files.items()}
    # A RECORD lists bytecode or not, depending on which installer wrote it.
    listing = [(name, digest) for name, digest in digests.items() if not name.endswith("/RECORD")]
    digest = hashlib.sha256(ascii(listing).encode()).hexdigest()[:12]
    folder = Path(place.tools, "lib", f"tss-{_python_tag()}-{digest}")

    def is_current(name: str) -> bool:
        content = read_or_none(folder / name)
        return content is not None and hashlib.sha256(content).digest() == digests[name]

    return Library(folder, files, [name for name in files if not is_current(name)])


def _bytecode(source: Path) -> Path:
    """Where a launcher looks for it, whatever PYTHONPYCACHEPREFIX or -O say in this process."""
    return source.parent / "__pycache__" / f"{source.stem}.{sys.implementation.cache_tag}.pyc"


def _link_identical(name: str, library: Library, earlier: list[Path]) -> bool:
    """Link an earlier library's identical file and its bytecode, which makes an upgrade quick."""
    target = library.folder / name
    for source in (folder / name for folder in earlier):
        if read_or_none(source) == library.files[name].read_bytes():
            with suppress(OSError):  # No hard links here, or no bytecode.
                os.link(source, target)
                if name.endswith(".py") and _bytecode(source).exists():
                    _bytecode(target).parent.mkdir(exist_ok=True)
                    os.link(_bytecode(source), _bytecode(target))
            break
    return target.exists()


def apply(library: Library, progress: Progress) -> None:
    """Copy what is outdated, then compile: in a sandbox, Python could not store bytecode later."""
    earlier = [f for f in library.folder.parent.glob("tss-*") if f != library.folder]
    for done, name in enumerate(library.outdated):
        progress("Copying tss", done, len(library.outdated))
        target = library.folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".py"):
            remove_quietly(_bytecode(target))
        remove_quietly(target)  # Never overwrite a compiled module that a process has mapped.
        if not _link_identical(name, library, earlier):
            shutil.copyfile(library.files[name], target)
    modules = [name for name in library.files if name.endswith(".py")]
    bundled = [name for name in modules if name.startswith("tss/") and name not in _BEFORE_BUNDLE]
    _write_bundle(library.folder, bundled)
    sources = [library.folder / name for name in modules if name not in bundled]
    sources = [source for source in sources if not _bytecode(source).exists()]
    by_time = py_compile.PycInvalidationMode.TIMESTAMP
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for done, source in enumerate(sources):
            progress("Compiling", done, len(sources))
            py_compile.compile(
                str(source), str(_bytecode(source)), optimize=0, invalidation_mode=by_time, quiet=2
            )


def _write_bundle(folder: Path, names: list[str]) -> None:
    """A library's files never change, so a bundle that is whole is also up to date."""
    path = folder / "tss" / "__pycache__" / bundle.FILE_NAME
    if not bundle.is_whole(read_or_none(path) or b""):
        modules = {
            name.removeprefix("tss/"): compile(
                (folder / name).read_bytes(), folder / name, "exec", dont_inherit=True, optimize=0
            )
            for name in names
        }
        write_atomically(path, bundle.pack(modules), mode=0o644)
