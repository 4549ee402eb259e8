"""Where views are kept, and what to do when they cannot be."""

from __future__ import annotations

import os
import time
import zlib

from tss.common.errors import TssError
from tss.common.files import TEMPORARY_SUFFIX, remove_quietly, write_atomically
from tss.host.place import Place
from tss.store.sessions import sessions_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.store.conversation import Conversation

MAX_VIEWS = 32
SESSION_DAYS = 30  # As long as the host keeps a transcript to resume.
_DAY_S = 86_400


def lock_path(place: Place) -> str:
    return os.path.join(place.cache, "lock")


def view_key(place: Place, conversation: Conversation | None) -> str:
    """What a view is the answer to."""
    folders = (place.home, place.config, place.plugins, place.cwd)
    return "\n".join((*folders, conversation.key if conversation else ""))


def _short_name(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"


def _spare_folder(place: Place, *, create: bool) -> str:
    """A private temporary folder, for when the config folder is read-only, as in the sandbox."""
    if not hasattr(os, "getuid"):
        return ""
    name = f"tss-{os.getuid()}-{_short_name(place.tools)}"
    folder = os.path.join(os.environ.get("TMPDIR") or "/tmp", name)
    try:
        if create:
            os.makedirs(folder, 0o700, exist_ok=True)
        status = os.lstat(folder)
    except OSError:
        return ""
    return folder if status.st_uid == os.getuid() and status.st_mode & 0o170777 == 0o040700 else ""


def _view_name(place: Place, conversation: Conversation | None) -> str:
    return f"{conversation.id if conversation else _short_name(place.cwd)}.view"


def view_paths(place: Place, conversation: Conversation | None) -> list[str]:
    folders = (os.path.join(place.cache, "views"), _spare_folder(place, create=False))
    return [os.path.join(folder, _view_name(place, conversation)) for folder in folders if folder]


def save_view(place: Place, conversation: Conversation | None, content: bytes) -> None:
    """Best effort: without a stored view, the next search is slower but just as right."""

    def save_in(folder: str) -> bool:
        try:
            write_atomically(
                os.path.join(folder, _view_name(place, conversation)), content, sync=False
            )
        except OSError:
            return False
        for _, path in _by_age(folder)[MAX_VIEWS:]:
            remove_quietly(path)
        return True

    if not save_in(os.path.join(place.cache, "views")) and (
        spare := _spare_folder(place, create=True)
    ):
        save_in(spare)


def _by_age(folder: str) -> list[tuple[float, str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((time.time() - entry.stat().st_mtime, entry.path) for entry in entries)
    except OSError:
        return []


def tidy(place: Place) -> None:
    """Remove the state of old conversations, and what killed writers left behind."""
    for age_s, path in _by_age(sessions_folder(place)):
        if age_s > SESSION_DAYS * _DAY_S:
            remove_quietly(path)
    for _, path in _by_age(place.cache) + _by_age(place.tools):
        # The lock is held, so nobody is writing these two.
        ours = os.path.basename(path).startswith(("skill-index.", "base."))
        if ours and path.endswith(TEMPORARY_SUFFIX):
            remove_quietly(path)


def write_error(place: Place, error: OSError) -> TssError:
    return TssError(
        f"Cannot write the index in {place.short(place.tools)}: {error.strerror}.",
        remedy="Free some space or make that folder writable, then run the same command again.",
    )
