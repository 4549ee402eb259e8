"""Finding the skill and command files in a folder.

This runs for every skill whenever one of them changes, so it costs one `stat` a skill.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from tss.common.stamps import ABSENT, stamp_of
from tss.host.disk import Disk
from tss.host.problems import Problem

SKILL_FILE = "SKILL.md"
MAX_COMMAND_DEPTH = 64

# The host sorts as a dictionary does: punctuation in this order, digits, then letters of any case.
_PUNCTUATION = b" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_COLLATION = bytes.maketrans(_PUNCTUATION, bytes(range(1, len(_PUNCTUATION) + 1)))


class File(NamedTuple):
    name: str  # A skill's folder, or a command's path with `:` between its parts.
    path: str
    stamp: int
    inode: int | None  # None where one file may be listed many times.
    linked: bool = False  # Its folder, or the file itself, is a symbolic link.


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


def subfolders(disk: Disk, folder: str) -> list[os.DirEntry[str]]:
    """The folders and links in `folder`, in the host's order."""
    found = [entry for entry in disk.entries(folder) if entry.is_symlink() or entry.is_dir()]
    return sorted(found, key=_dictionary_order)


def skill_files(disk: Disk, folders: list[os.DirEntry[str]]) -> list[File]:
    tail = os.sep + SKILL_FILE
    found = (look_at(disk, f.name, f.path + tail, f.is_symlink()) for f in folders)
    return [file for file in found if file]


def command_files(
    disk: Disk, folder: str, skipped: list[Problem], *, in_plugin: bool = False
) -> list[File]:
    """Every command under `folder`. A plugin's differ: links are not followed, `.MD` counts,
    and a SKILL.md hides the folders beside it as well as the files."""
    visited: set[str] = set()

    def is_command(entry: os.DirEntry[str]) -> bool:
        name = entry.name.lower() if in_plugin else entry.name
        return name.endswith(".md") and not os.path.isdir(entry.path)

    def walk(here: str, parts: tuple[str, ...]) -> Iterator[File | None]:
        if not disk.note(here) or (real := os.path.realpath(here)) in visited:
            return
        visited.add(real)
        if len(parts) > MAX_COMMAND_DEPTH:
            skipped.append(Problem("folder-too-deep", here, {"limit": str(MAX_COMMAND_DEPTH)}))
            return
        if not os.access(here, os.R_OK | os.X_OK) and os.path.isdir(here):
            skipped.append(Problem("unreadable/folder", here))
        held = [entry for entry in disk.entries(here) if not (in_plugin and entry.is_symlink())]
        files = list(filter(is_command, held))
        skill = next((entry for entry in files if entry.name.lower() == "skill.md"), None)
        if skill:
            yield look_at(disk, ":".join(parts) or os.path.basename(here), skill.path)
            if in_plugin:
                return
        for entry in [] if skill else files:
            yield look_at(disk, ":".join((*parts, entry.name.removesuffix(".md"))), entry.path)
        for entry in held:
            if os.path.isdir(entry.path):
                if entry.name != "node_modules":
                    yield from walk(entry.path, (*parts, entry.name))
            elif entry.is_symlink() and not disk.exists(entry.path):
                skipped.append(Problem("dead-link", entry.path))

    # `a/b.md` and `a:b.md` have one name, and the first path keeps it.
    return sorted(filter(None, walk(folder, ())), key=lambda f: (_dictionary_order(f), f.path))
