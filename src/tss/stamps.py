"""Telling whether a file or folder has changed, from one `stat`."""

from __future__ import annotations

import os
from _operator import attrgetter, eq

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

ABSENT = 0
_IDENTITY = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")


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


def all_unchanged(paths: Iterable[bytes], stamps: Iterable[int]) -> bool:
    """Whether files that existed still have their stamps.

    This is most of a search's time at thousands of skills, so the whole loop runs in C.
    """
    try:
        return all(map(eq, map(hash, map(_IDENTITY, map(os.stat, paths))), stamps))
    except (OSError, ValueError):
        return False
