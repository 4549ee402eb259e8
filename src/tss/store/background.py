"""Rebuilding in a detached process, so that nobody waits for it."""

from __future__ import annotations

import os
import sys
import time

from tss.common.files import read_or_none, write_atomically
from tss.common.stamps import stamp
from tss.host.executable import find_cli
from tss.host.place import Place
from tss.store import state
from tss.store.sessions import is_self_test

# Transcripts only add texts of skills that have no file, so once a day is soon enough.
_INTERVAL_S = 86_400


def _marker(place: Place) -> str:
    return os.path.join(place.cache, "rebuilt")


def _cli_stamp() -> bytes:
    return b"1 %d" % stamp(find_cli())


def mark_rebuilt(place: Place) -> None:
    if is_due(place):
        write_atomically(_marker(place), _cli_stamp(), sync=False)


def is_due(place: Place) -> bool:
    """Whether the CLI has changed since the last rebuild, or that was long ago."""
    try:
        age_s = time.time() - os.stat(_marker(place)).st_mtime
        return age_s > _INTERVAL_S or read_or_none(_marker(place)) != _cli_stamp()
    except OSError:
        return True


def start(place: Place, session_id: str = "") -> None:
    if is_self_test():
        return
    import subprocess

    code = "import sys; sys.path[:] = sys.argv[3:]; import tss.store.background as b; b.main()"
    options: dict[str, int] = {"start_new_session": True}
    if sys.platform == "win32":
        options = {
            "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        }
    try:
        # A child that held the hook's streams would hold up the conversation.
        subprocess.Popen(  # type: ignore[call-overload]
            [sys.executable, "-I", "-S", "-c", code, place.cwd, session_id, *sys.path],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **options,
        )
    except (OSError, ValueError) as error:
        state.log_error("rebuild", error)


def main() -> None:
    cwd, session_id = sys.argv[1:3]
    place = Place.here().moved(cwd=cwd)
    try:
        if os.path.isdir(place.tools):  # Or it was uninstalled in the meantime.
            _refresh(place, session_id)
    except Exception as error:
        if os.path.isdir(place.tools):
            state.log_error("rebuild", error)


def _refresh(place: Place, session_id: str) -> None:
    from contextlib import ExitStack

    from tss.common.locking import Lock
    from tss.store import conversation, refresh

    followed = conversation.follow(place, session_id) if session_id else None
    with ExitStack() as stack:
        try:
            alone = stack.enter_context(
                Lock(os.path.join(place.cache, "background-lock"), wait_s=0)
            )
        except OSError:  # Read-only: no rebuild, but hooks can use a view in the spare folder.
            refresh.load(place, conversation=followed, trust_cache=False)
            return
        if alone:
            if followed:  # Its extra folders may hold the skills that were too many.
                refresh.load(place, conversation=followed)
            refresh.rebuild(place)
