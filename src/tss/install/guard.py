"""What install and uninstall share: one at a time, clear failures, and a careful settings edit."""

from __future__ import annotations

import errno
import glob
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tss.common.errors import TssError
from tss.common.files import TEMPORARY_SUFFIX, remove_quietly
from tss.common.locking import Lock
from tss.host.place import Place
from tss.install import settings_file
from tss.install.settings_file import Overtaken, SettingsFile

_WAIT_S = 120
_ATTEMPTS = 5


def lock_path(place: Place) -> str:
    return os.path.join(place.tools, "install.lock")


def staging_path(place: Place) -> str:
    """Where new launchers are tried out."""
    return os.path.join(place.tools, "bin.staged")


@contextmanager
def explaining_failures(place: Place) -> Iterator[None]:
    """Every step is safe to stop at, so the remedy is always to run the command again."""
    try:
        yield
    except OSError as error:
        path = error.filename2 or error.filename
        where = f" at {place.short(os.fsdecode(path))}" if isinstance(path, (str, bytes)) else ""
        fix = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Fix that"
        raise TssError(
            f"Stopped{where}: {error.strerror or error}.",
            remedy=f"{fix}, then run the same command again to finish. Your settings are intact.",
        ) from None


@contextmanager
def alone(place: Place) -> Iterator[None]:
    with Lock(lock_path(place), wait_s=_WAIT_S) as held:
        if not held:
            raise TssError(
                "Another tss install or uninstall is still running.",
                remedy="Wait for it to finish, then run the same command again.",
            )
        yield


def sweep(*paths: str) -> None:
    """Remove the temporary siblings that a killed write of these files left."""
    for path in paths:
        for leftover in glob.glob(f"{glob.escape(os.path.realpath(path))}.*{TEMPORARY_SUFFIX}"):
            remove_quietly(leftover)


def edit_settings(
    place: Place, edit: Callable[[SettingsFile], str | None], *, state_dir: str
) -> tuple[str, str]:
    """Apply `edit` to the file as it is now, afresh if somebody else writes it meanwhile.

    Claude Code honours no lock on its settings (2.1.144, 2.1.358). Returns the diff and the
    backup's path.
    """
    backups = os.path.join(state_dir, "backups")
    sweep(place.settings)
    for leftover in glob.glob(os.path.join(glob.escape(backups), f"*{TEMPORARY_SUFFIX}")):
        remove_quietly(leftover)
    for _ in range(_ATTEMPTS):
        file = settings_file.read(place)
        text = edit(file)
        if text == file.text:
            return "", ""
        file.require_writable(text)
        backup = file.back_up(backups)
        try:
            file.replace(text)
        except Overtaken:
            continue
        return file.diff(text), backup
    raise TssError(
        f"{file.name} keeps changing, so tss left it alone.",
        remedy="Stop whatever is writing it, then run the same command again.",
    )
