"""Telling whether a file or folder has changed, from one `stat`."""

from __future__ import annotations

import os
from _operator import attrgetter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    # A folder, or "" for none; paths from there, parted by NULs; and their stamps.
    Group = tuple[str, bytes, bytes]
    # Paths with their stamps, others that have only to be there, and those that have to be absent.
    Watched = tuple[list[Group], list[str], list[str]]

ABSENT = 0
_IDENTITY = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")
_BY_FOLDER = os.stat in os.supports_dir_fd  # Windows does not.
_LOOK_UP_ONLY = getattr(os, "O_PATH", os.O_RDONLY)  # Needs no right to list the folder.
_MIN_GROUP = 8  # For fewer, opening the folder costs more than it saves.


def stamp_of(status: os.stat_result) -> int:
    """A number that changes with a file's content, mode or identity.

    The change time catches edits that put the modification time back. The hash of a tuple of
    integers is the same in every process.
    """
    return hash(_IDENTITY(status))


def stamp(path: str) -> int:
    """The stamp of what `path` leads to, or ABSENT."""
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return ABSENT


class Watch:
    """What an answer was derived from. Note each path before reading it, never after."""

    __slots__ = ("files", "folders", "present")

    def __init__(self) -> None:
        # Folders that hold skills, and configuration files. Searches and hooks check these.
        self.folders: dict[str, int] = {}
        # Paths whose existence alone matters, such as `.git`, whose times change all day.
        self.present: dict[str, bool] = {}
        # One or two paths for each skill. Searches check them all, hooks only what they offer.
        self.files: dict[str, int] = {}


def watched(stamps: dict[str, int], exists: dict[str, bool]) -> Watched:
    """Part of a Watch, packed for `all_unchanged`."""
    stamped = {path: value for path, value in stamps.items() if value != ABSENT}
    present = [path for path, is_there in exists.items() if is_there]
    absent = [path for path in stamps if path not in stamped]
    absent += [path for path, is_there in exists.items() if not is_there]
    return _grouped(stamped), present, absent


def _grouped(stamps: dict[str, int]) -> list[Group]:
    from array import array

    groups: dict[str, dict[str, int]] = {}
    for path, value in stamps.items():
        # Two levels up from a SKILL.md is the folder that it shares with other skills.
        groups.setdefault(path.rsplit("/", 2)[0], {})[path] = value
    alone: dict[str, int] = {}
    packed = []
    for folder, members in groups.items():
        cut = len(folder) + 1
        names = [path[cut:] for path in members]
        if _BY_FOLDER and len(names) >= _MIN_GROUP and all(n[:1] not in "/" for n in names):
            packed.append((folder + "/", names, members.values()))
        else:
            alone.update(members)
    return [
        (folder, os.fsencode("\0".join(names)), array("q", values).tobytes())
        for folder, names, values in [("", list(alone), alone.values()), *packed]
        if names
    ]


def all_unchanged(paths: Watched) -> bool:
    """Whether every path is as it was.

    This is most of a search's time at thousands of skills. With their folder open, the system
    has two steps of each path to look up, and not ten.
    """
    groups, present, absent = paths
    if not all(map(os.path.exists, present)) or any(map(os.path.exists, absent)):
        return False
    try:
        for folder, names, stamps in groups:
            found = map(_IDENTITY, _statuses(folder, names.split(b"\0")))
            if list(map(hash, found)) != memoryview(stamps).cast("q").tolist():
                return False
    except (OSError, ValueError):
        return False
    return True


def _statuses(folder: str, names: list[bytes]) -> Iterator[os.stat_result]:
    stat = os.stat
    descriptor = os.open(folder, _LOOK_UP_ONLY) if folder else None
    try:
        for name in names:
            yield stat(name, dir_fd=descriptor)
    finally:
        if descriptor is not None:
            os.close(descriptor)
