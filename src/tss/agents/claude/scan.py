"""Finding the skill and command files in a folder.

This runs for every skill whenever one of them changes, so it costs one `stat` a skill.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from tss.agents.claude.disk import Disk
from tss.common.errors import TssError
from tss.common.problems import Problem
from tss.common.stamps import ABSENT, stamp_of

SKILL_FILE = "SKILL.md"
MAX_COMMAND_DEPTH = 64
# For one working folder, all sources together. The cache holds 65,536, built-ins included.
MAX_FILES = 65_000

# Claude Code sorts names by punctuation in this order, then digits, then letters of any case.
_PUNCTUATION = b" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_COLLATION = bytes.maketrans(_PUNCTUATION, bytes(range(1, len(_PUNCTUATION) + 1)))


class File(NamedTuple):
    name: str  # A skill's folder, or a command's path with `:` between its parts.
    path: str
    stamp: int
    inode: int | None  # None where one file may be listed many times.
    linked: bool = False  # The file, or a folder on the way to it, is a symbolic link.


def _dictionary_order(named: File | os.DirEntry[str]) -> bytes:
    name = named.name.encode("utf-8", "surrogatepass")
    return name.lower().translate(_COLLATION) + b"\0" + name.swapcase()


def look_at(disk: Disk, name: str, path: str, linked: bool = False) -> File | None:
    """The file at `path`, if there is one. It is watched either way."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            status, linked = os.stat(path), True
    except (OSError, ValueError):
        disk.watch.files[path] = ABSENT
        return None
    stamp = disk.watch.files[path] = stamp_of(status)
    return File(name, path, stamp, status.st_ino, linked)


def _count(disk: Disk, top: str, number: int) -> None:
    """Refuse a tree that is too large as soon as its names are known, before any file is read."""
    disk.counted[top] = disk.counted.get(top, 0) + number
    disk.counted_in_all += number
    if disk.counted_in_all > MAX_FILES:
        largest = max(disk.counted, key=disk.counted.__getitem__)
        raise TssError(
            f"More than {MAX_FILES:,} skill and command files would load here, and the folder "
            f"with the most is {largest}.",
            remedy="Move what is not a skill or a command out of that folder. "
            "Projects that do not load it are not affected.",
        )


def subfolders(disk: Disk, folder: str) -> list[os.DirEntry[str]]:
    """The folders and links in `folder`, in Claude Code's order."""
    found = [entry for entry in disk.entries(folder) if entry.is_symlink() or entry.is_dir()]
    return sorted(found, key=_dictionary_order)


def skill_files(disk: Disk, folder: str) -> list[File]:
    """The SKILL.md in each subfolder."""
    folders = subfolders(disk, folder)
    _count(disk, folder, len(folders))
    tail = os.sep + SKILL_FILE
    found = (look_at(disk, f.name, f.path + tail, f.is_symlink()) for f in folders)
    return [file for file in found if file]


def command_files(disk: Disk, folder: str, skipped: list[Problem]) -> list[File]:
    """Every command under `folder`. A SKILL.md hides the files beside it."""
    found: list[_Found] = []
    for level in _walk(disk, folder, skipped, follow_links=True):
        found += _commands([file for file in level.files if file.name.endswith(".md")], level)
    return _sorted_files(disk, found)


def plugin_command_files(disk: Disk, folder: str, skipped: list[Problem]) -> list[File]:
    """A plugin's differ: links are ignored, `.MD` counts, and a SKILL.md hides folders too."""
    found: list[_Found] = []
    for level in _walk(disk, folder, skipped, follow_links=False):
        found += _commands(level.files, level)
        if any(map(_is_skill_file, level.files)):
            level.folders.clear()
    return _sorted_files(disk, found)


def agent_files(disk: Disk, folder: str) -> list[File]:
    found = [
        _Found(level.name_of(file), file.path, level.linked)
        for level in _walk(disk, folder, [], follow_links=True)
        for file in level.files
        if file.name.endswith(".md")
    ]
    return _sorted_files(disk, found)


class _Found(NamedTuple):
    name: str
    path: str
    linked: bool


class _Level(NamedTuple):
    """One folder of a tree."""

    path: str
    parts: tuple[str, ...]  # The folders from the top down to this one.
    linked: bool
    files: list[os.DirEntry[str]]  # Only Markdown.
    folders: list[os.DirEntry[str]]  # The walk goes on into those that the caller leaves here.

    def name_of(self, file: os.DirEntry[str]) -> str:
        return ":".join((*self.parts, file.name.removesuffix(".md")))


def _walk(disk: Disk, top: str, skipped: list[Problem], *, follow_links: bool) -> Iterator[_Level]:
    """Each folder under `top` once, depth first."""
    visited: set[str] = set()
    waiting = [_Level(top, (), False, [], [])]
    while waiting:
        level = waiting.pop()
        if not disk.note(level.path) or (real := os.path.realpath(level.path)) in visited:
            continue
        visited.add(real)
        if len(level.parts) > MAX_COMMAND_DEPTH:
            details = {"limit": str(MAX_COMMAND_DEPTH)}
            skipped.append(Problem("folder-too-deep", level.path, details))
            continue
        if not os.access(level.path, os.R_OK | os.X_OK) and os.path.isdir(level.path):
            skipped.append(Problem("unreadable/folder", level.path))
        for entry in disk.entries(level.path):
            if entry.is_symlink() and not follow_links:
                continue
            if entry.is_symlink() and not disk.exists(entry.path):
                skipped.append(Problem("dead-link", entry.path))
            elif entry.is_dir():
                level.folders.append(entry)
            elif entry.name.lower().endswith(".md"):
                level.files.append(entry)
        _count(disk, top, len(level.files) + len(level.folders))
        yield level
        for folder in reversed(level.folders):
            if folder.name != "node_modules":
                linked = level.linked or folder.is_symlink()
                waiting.append(_Level(folder.path, (*level.parts, folder.name), linked, [], []))


def _is_skill_file(file: os.DirEntry[str]) -> bool:
    return file.name.lower() == "skill.md"


def _commands(files: list[os.DirEntry[str]], level: _Level) -> list[_Found]:
    for file in filter(_is_skill_file, files):
        name = ":".join(level.parts) or os.path.basename(level.path)
        return [_Found(name, file.path, level.linked)]
    return [_Found(level.name_of(file), file.path, level.linked) for file in files]


def _sorted_files(disk: Disk, found: list[_Found]) -> list[File]:
    files = filter(None, (look_at(disk, one.name, one.path, one.linked) for one in found))
    # `a/b.md` and `a:b.md` have one name, and the first path keeps it.
    return sorted(files, key=lambda file: (_dictionary_order(file), file.path))
