"""Refreshing in another process, so that a hook's wait has a limit whatever the disk holds."""

from __future__ import annotations

import io
import marshal
import os
import subprocess
import sys

from tss.common.errors import TssError
from tss.place import Place
from tss.store import cache
from tss.store.conversation import Conversation
from tss.store.segment import DamagedCache
from tss.store.sessions import is_self_test
from tss.store.view import LiveSkills

_START = "import sys; sys.path[:] = sys.argv[3:]; import tss.store.refresh_process as m; m.main()"


def _start(job: str, place: Place, pipes: int) -> subprocess.Popen[bytes]:
    """The child holds none of the hook's streams, which would hold up the conversation."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _START, job, place.cwd, *sys.path],
        stdin=pipes,
        stdout=pipes,
        stderr=subprocess.DEVNULL,
        cwd=os.path.abspath(os.sep),  # Windows could not delete the project's folder meanwhile.
        env={**os.environ, "CLAUDE_CONFIG_DIR": place.config}
        if os.environ.get("CLAUDE_CONFIG_DIR")
        else None,
        start_new_session=True,
        creationflags=flags,
    )


def start_rebuild(place: Place) -> None:
    """Nobody waits for it. If it cannot start, searches still work."""
    if not is_self_test():
        try:
            _start("rebuild", place, subprocess.DEVNULL)
        except OSError:
            return


def refresh_within(
    place: Place, conversation: Conversation | None, wait_s: float
) -> LiveSkills | None:
    """The refreshed skills, or None if that takes longer. The refresh then goes on alone.

    The wait counts from the start of a refresh that is under way, so only one hook pays it.
    """
    wait_s -= cache.busy_for_s(place)
    if wait_s <= 0:
        return None
    fields = vars(conversation) if conversation else None
    request = marshal.dumps(fields)
    process = _start("refresh", place, subprocess.PIPE)
    try:
        output = process.communicate(request, None if is_self_test() else wait_s)[0]
    except subprocess.TimeoutExpired:
        return None
    if process.returncode != 0:
        raise TssError(
            f"Indexing skills failed with exit code {process.returncode}.",
            remedy="Run `tss install` to repair it.",
        )
    view, problem, remedy = marshal.loads(output)
    if problem:
        raise TssError(problem, remedy=remedy)
    try:
        return LiveSkills(io.BytesIO(view))
    except DamagedCache:  # A rebuild has just replaced the base, or tss has been removed.
        return None
