"""Looking at other people's files: never blocking, never unbounded, and noting what was seen."""

from __future__ import annotations

import os
from operator import attrgetter
from typing import Any

from tss.common import lightjson
from tss.common.files import read_regular
from tss.common.stamps import Watch, stamp

MAX_JSON_BYTES = 16 * 1024 * 1024


def entries(folder: str) -> list[os.DirEntry[str]]:
    """What a folder holds, by name. Nothing when it cannot be read."""
    try:
        with os.scandir(folder) as found:
            return sorted(found, key=attrgetter("name"))
    except (OSError, ValueError):
        return []


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


class Disk:
    """Reads that leave a note in `watch`, so that a later change to what was read shows."""

    def __init__(self, watch: Watch | None = None) -> None:
        self.watch = watch or Watch()
        # How many skill and command files `scan` has met, in all and under each folder.
        self.counted_in_all = 0
        self.counted: dict[str, int] = {}

    def note(self, path: str) -> bool:
        """Watch a folder or a configuration file. Returns whether it is there."""
        if path not in self.watch.folders:
            self.watch.folders[path] = stamp(path)
        return bool(self.watch.folders[path])

    def exists(self, path: str) -> bool:
        if path not in self.watch.present:
            self.watch.present[path] = os.path.exists(path)
        return self.watch.present[path]

    def entries(self, folder: str) -> list[os.DirEntry[str]]:
        return entries(folder) if self.note(folder) else []

    def read(self, path: str) -> bytes | None:
        """A configuration file, or None when there is none. Raises OSError if unreadable."""
        return read_regular(path, MAX_JSON_BYTES) if self.note(path) else None

    def json(self, path: str) -> Any:
        """A JSON file's value, or None when there is none. Raises ValueError if it is bad."""
        try:
            content = self.read(path)
        except OSError as error:
            raise ValueError(error.strerror) from None
        return None if content is None else lightjson.loads(content)
