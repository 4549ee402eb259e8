"""The process that `tss.store.background` starts."""

from __future__ import annotations

import marshal
import os
import sys
from contextlib import ExitStack, suppress

from tss.agents.claude.paths import here
from tss.common.errors import TssError
from tss.common.locking import Lock
from tss.place import Place
from tss.store import cache, refresh, state
from tss.store.conversation import Conversation


def main() -> None:
    job, cwd = sys.argv[1:3]
    place = here().moved(cwd=cwd)
    try:
        if job == "rebuild":
            _rebuild(place)
        else:
            _refresh(place)
    except Exception as error:
        if os.path.isdir(place.tools):  # Or it has been uninstalled in the meantime.
            state.log_error(job, error)
        sys.exit(1)


def _rebuild(place: Place) -> None:
    if not os.access(place.tools, os.W_OK):
        return
    with Lock(os.path.join(place.cache, "background-lock"), wait_s=0) as alone:
        if alone:
            refresh.rebuild(place)


def _refresh(place: Place) -> None:
    """The view goes back through the pipe, so that a hook has it even on a full disk."""
    fields = marshal.loads(sys.stdin.buffer.read())
    conversation = None
    if fields:
        conversation = Conversation("")
        vars(conversation).update(fields)
    answer = (b"", "", "")
    if os.path.isdir(place.tools):
        try:
            with ExitStack() as stack:
                with suppress(OSError):  # In a read-only folder, each hook has its own wait.
                    stack.enter_context(cache.busy_lock(place))
                    cache.mark_busy(place)
                answer = (refresh.repair(place, conversation).view_bytes, "", "")
        except TssError as error:
            answer = (b"", str(error), error.remedy)
    with suppress(OSError):  # The hook has stopped waiting.
        sys.stdout.buffer.write(marshal.dumps(answer))
        sys.stdout.buffer.flush()
    os._exit(0)  # The hook is waiting, and freeing every skill takes a while.
