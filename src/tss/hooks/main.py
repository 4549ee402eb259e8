"""`tss-hook`: reads one event, prints at most one JSON object, and always exits 0."""

from __future__ import annotations

import sys

from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.streams import say
from tss.hooks.event import Event, is_switched_off
from tss.store import state
from tss.store.segment import DamagedCache
from tss.store.sessions import is_self_test

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_INPUT_BYTES = 32 << 20  # Far above any prompt that fits a context window.


def _handler(name: str) -> Callable[[Event], None] | None:
    """A hook is mostly start-up time, so each event imports only its own handler."""
    if name in ("ModSkillListing", "ModAgentListing", "ModCommand"):
        from tss.hooks.mod import handle
    elif is_switched_off():
        return None
    elif name == "UserPromptSubmit":
        from tss.hooks.prompt import handle
    elif name == "SessionStart":
        from tss.hooks.session_start import handle
    elif name == "SubagentStart":
        from tss.hooks.subagent_start import handle
    elif name == "PostToolUse":
        from tss.hooks.skill_call import handle
    else:
        return None
    return handle


def main() -> int:
    name = "input"
    event = None
    warning = {}
    try:
        fields = _read_input()
        name = str(fields.get("hook_event_name"))
        if handle := _handler(name):
            event = Event(fields)
            try:
                handle(event)
            except DamagedCache:  # Damage shows only in the blocks that are read.
                event = Event(fields)
                event.refresh()
                handle(event)
    except BaseException as error:  # Even SystemExit: exit 2 would block the user's prompt.
        state.log_error(name, error)
        if name == "SessionStart":
            warning = {"systemMessage": _warning(error)}
    try:
        # What was said before a failure still holds.
        reply = {**(event.reply() if event else {}), **warning}
        if reply or is_self_test():  # A test must be able to tell nothing to say from not running.
            say(sys.stdout, lightjson.dumps(reply))
    except TssError:
        pass
    return 0


def _read_input() -> dict[str, object]:
    if sys.stdin is None or sys.stdin.isatty():
        return {}
    content = sys.stdin.buffer.read(MAX_INPUT_BYTES)
    if not content.strip() or len(content) == MAX_INPUT_BYTES:
        return {}
    return lightjson.as_object(lightjson.loads(content))


def _warning(error: BaseException) -> str:
    if isinstance(error, TssError):
        cause = f"{error} {error.remedy}"
    else:
        cause = (
            f"It failed with {type(error).__name__}. Run `tss install` to repair it "
            "(or `python3 install.py` in a clone), or `tss uninstall` to get descriptions back."
        )
    return f"tss: skill search is not working. {cause}"
