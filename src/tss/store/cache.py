"""Where the cache's files are kept, and what to do when they cannot be.

Uninstall imports this on a bare Python, and hooks import it too, so it needs no library.
"""

from __future__ import annotations

import os
import time
import zlib

from tss.agents.claude.executable import find_cli
from tss.common.files import TEMPORARY_SUFFIX, read_or_none, remove_quietly, write_atomically
from tss.common.locking import Lock
from tss.common.stamps import stamp
from tss.place import Place
from tss.store.sessions import sessions_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.store.conversation import Conversation

INDEX_KIND = "toolsearch-for-skills index"  # The `format` field of skill-index.json.
MAX_VIEWS = 32
SESSION_DAYS = 30  # As long as Claude Code keeps a transcript to resume.
_DAY_S = 86_400
_BASE_SUFFIX = ".postings"


def lock_path(place: Place) -> str:
    """Held while the index or the base is being written."""
    return os.path.join(place.cache, "lock")


def _by_age(folder: str) -> list[tuple[float, str]]:
    """Each file's age in seconds and its path, the newest first."""
    try:
        with os.scandir(folder) as entries:
            return sorted((time.time() - entry.stat().st_mtime, entry.path) for entry in entries)
    except OSError:
        return []


def base_paths(place: Place) -> list[str]:
    """The newest first. There is an older one only where it could not yet be deleted."""
    return [path for _, path in _by_age(place.cache) if path.endswith(_BASE_SUFFIX)]


def new_base_path(place: Place) -> str:
    return os.path.join(place.cache, f"base-{os.urandom(4).hex()}{_BASE_SUFFIX}")


def view_key(place: Place, conversation: Conversation | None) -> str:
    """What a view is the answer to."""
    return f"{place.key}\n{conversation.key if conversation else ''}"


def _short_name(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"


def _view_name(place: Place, conversation: Conversation | None) -> str:
    return f"{conversation.id if conversation else _short_name(place.key)}.view"


def _spare_path(place: Place, parent: str = "") -> str:
    """A temporary folder, for when the config folder is read-only, as in the sandbox."""
    user = os.getuid() if hasattr(os, "getuid") else ""
    parent = parent or os.environ.get("TMPDIR") or "/tmp"
    return os.path.join(parent, f"tss-{user}-{_short_name(place.tools)}")


def _is_private(folder: str) -> bool:
    """Never on Windows, which has no sandbox that would call for a spare folder."""
    try:
        status = os.lstat(folder)
    except OSError:
        return False
    is_mine = hasattr(os, "getuid") and status.st_uid == os.getuid()
    return is_mine and status.st_mode & 0o170777 == 0o040700


def spare_folders(place: Place) -> list[str]:
    """Every spare folder of this install. The sandbox has a temporary folder of its own."""
    tops = {"/tmp", *filter(None, map(os.environ.get, ("TMPDIR", "CLAUDE_CODE_TMPDIR")))}
    inside = [path for top in tops for _, path in _by_age(top)]
    parents = {*tops, *(path for path in inside if os.path.basename(path).startswith("claude"))}
    return sorted(filter(_is_private, (_spare_path(place, parent) for parent in parents)))


def view_paths(place: Place, conversation: Conversation | None) -> list[str]:
    folders = [os.path.join(place.cache, "views"), *filter(_is_private, [_spare_path(place)])]
    return [os.path.join(folder, _view_name(place, conversation)) for folder in folders]


def save_view(place: Place, conversation: Conversation | None, content: bytes) -> None:
    """Best effort: without a stored view, the next search is slower but just as right."""

    def save_in(folder: str) -> None:
        write_atomically(os.path.join(folder, _view_name(place, conversation)), content, sync=False)
        for _, path in _by_age(folder)[MAX_VIEWS:]:
            remove_quietly(path)

    try:
        save_in(os.path.join(place.cache, "views"))
    except OSError:
        if os.name == "nt":
            return
        try:
            os.makedirs(_spare_path(place), 0o700, exist_ok=True)
            if _is_private(_spare_path(place)):
                save_in(_spare_path(place))
        except OSError:
            return


def discard_views(place: Place) -> None:
    for folder in (os.path.join(place.cache, "views"), *spare_folders(place)):
        for _, path in _by_age(folder):
            remove_quietly(path)


def tidy(place: Place) -> None:
    """Remove the state of old conversations, and what killed writers left behind."""
    for age_s, path in _by_age(sessions_folder(place)):
        if age_s > SESSION_DAYS * _DAY_S:
            remove_quietly(path)
    for _, path in _by_age(place.cache) + _by_age(place.tools):
        # The lock is held, so nobody is writing these two.
        ours = os.path.basename(path).startswith(("skill-index.", "base"))
        if ours and path.endswith(TEMPORARY_SUFFIX):
            remove_quietly(path)


def _busy_path(place: Place) -> str:
    return os.path.join(place.cache, "refreshing")


def busy_lock(place: Place) -> Lock:
    """Held by the process that refreshes for a hook. Its file's time says since when."""
    return Lock(_busy_path(place), wait_s=60)


def mark_busy(place: Place) -> None:
    os.utime(_busy_path(place))


def busy_for_s(place: Place) -> float:
    """How long a hook's refresh has been under way, or 0."""
    try:
        age_s = time.time() - os.stat(_busy_path(place)).st_mtime
        with Lock(_busy_path(place), wait_s=0) as is_free:
            return 0 if is_free else age_s
    except OSError:
        return 0


def _rebuilt_path(place: Place) -> str:
    return os.path.join(place.cache, "rebuilt")


def _cli_stamp() -> bytes:
    return b"1 %d" % stamp(find_cli())


def mark_rebuilt(place: Place) -> None:
    if rebuild_is_due(place):
        write_atomically(_rebuilt_path(place), _cli_stamp(), sync=False)


def rebuild_is_due(place: Place) -> bool:
    """Once a day, for what transcripts add, and whenever Claude Code has been updated."""
    try:
        age_s = time.time() - os.stat(_rebuilt_path(place)).st_mtime
        return age_s > _DAY_S or read_or_none(_rebuilt_path(place)) != _cli_stamp()
    except OSError:
        return True
