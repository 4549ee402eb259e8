"""Reading and writing whole files, so that no reader ever sees half of one."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

TEMPORARY_SUFFIX = ".tss-tmp"


def read_or_none(path: str | os.PathLike[str]) -> bytes | None:
    """The file's bytes, or None when there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_atomically(
    path: str | os.PathLike[str],
    content: bytes,
    *,
    mode: int | None = None,
    sync: bool = True,
    last_check: Callable[[], None] | None = None,
) -> None:
    """Replace the file that `path` leads to. Links stay links.

    Without `mode`, an existing file keeps its mode and a new one is private. The temporary
    sibling is never more readable than the result. Derived files can do without `sync`.
    `last_check` runs just before the rename, and calls it off by raising.
    """
    target = os.path.realpath(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    try:
        before = os.stat(target)
    except FileNotFoundError:
        before = None
    if mode is None:
        mode = before.st_mode & 0o7777 if before else 0o600
    temporary = f"{target}.{os.urandom(4).hex()}{TEMPORARY_SUFFIX}"
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(temporary, flags, 0o600)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            if sync:
                os.fsync(descriptor)
        if before and hasattr(os, "geteuid") and os.geteuid() == 0:
            os.chown(temporary, before.st_uid, before.st_gid)  # sudo must not take the file over.
        os.chmod(temporary, mode)
        if last_check:
            last_check()
        os.replace(temporary, target)
    except BaseException:
        remove_quietly(temporary)
        raise


def remove_quietly(path: str | os.PathLike[str]) -> None:
    try:
        os.unlink(path)
    except OSError:
        pass
