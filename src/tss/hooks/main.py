"""`tss-hook`: reads one event, prints at most one JSON object, and always exits 0."""

from __future__ import annotations

import sys

from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.streams import say

# Far above any prompt that fits a context window.
MAX_INPUT_BYTES = 32 << 20
_HANDLERS = {
    "SessionStart": "tss.hooks.session_start",
    "SubagentStart": "tss.hooks.subagent_start",
    "UserPromptSubmit": "tss.hooks.prompt",
    "PostToolUse": "tss.hooks.skill_call",
}


def main() -> int:
    name = ""
    reply: dict[str, object] = {}
    try:
        fields = _read_input()
        if str(fields.get("hook_event_name")) not in _HANDLERS:
            return 0
        name = str(fields["hook_event_name"])
        from tss.hooks.event import Event

        __import__(_HANDLERS[name])
        event = Event(fields)
        try:
            sys.modules[_HANDLERS[name]].handle(event)
        finally:  # What was said before a failure still holds.
            if event.context:
                context = "\n".join(event.context)
                reply["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": context}
    except BaseException as error:  # Even SystemExit: exit 2 would block the user's prompt.
        if name == "SessionStart":
            reply["systemMessage"] = _warning(error)
        try:
            from tss.store import state

            state.log_error(name or "input", error)
        except Exception:
            pass
    try:
        if reply:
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
    remedy = getattr(error, "remedy", None)
    cause = (
        f"{error} {remedy}"
        if remedy
        else (
            f"It failed with {type(error).__name__}. Run `tss install` to repair it "
            "(or `python3 install.py` in a clone), or `tss uninstall` to get descriptions back."
        )
    )
    return f"tss: skill search is not working, and skill descriptions are hidden. {cause}"
