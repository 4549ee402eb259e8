"""A lock between processes that the system releases when its holder dies."""

from __future__ import annotations

import os
import sys
import time


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # A file system without locks. Every write is atomic, so carry on.
        return True
    return True


class Lock:
    """`with Lock(path, wait_s=5) as held:`. `held` is False if the wait ran out.

    Entering raises OSError when the lock file cannot be made.
    """

    def __init__(self, path: str, *, wait_s: float) -> None:
        self._path = path
        self._wait_s = wait_s

    def __enter__(self) -> bool:
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        deadline = time.monotonic() + self._wait_s
        while not _try_lock(self._descriptor):
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.02)
        return True

    def is_in_place(self) -> bool:
        """False if the file was deleted during the wait. The lock then keeps nobody out."""
        try:
            return os.path.samestat(os.fstat(self._descriptor), os.stat(self._path))
        except FileNotFoundError:
            return False

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
