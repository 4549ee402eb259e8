"""PostToolUse on `Skill`: answer a call of the stub, and note every other as invoked."""

from __future__ import annotations

from tss.agents.claude.paths import STUB_NAME
from tss.hooks import stub
from tss.hooks.event import Event


def handle(event: Event) -> None:
    call = event.fields.get("tool_input")
    if event.text("tool_name") != "Skill" or not isinstance(call, dict):
        return
    name, words = call.get("skill"), call.get("args")
    if not isinstance(name, str):
        return
    name = name.strip().removeprefix("/")
    if name == STUB_NAME and event.has_stub():
        event.context.append(stub.search_text(event, words if isinstance(words, str) else ""))
    elif (
        name and "\n" not in name and not event.text("agent_id")
    ):  # A subagent has its own history.
        event.ledger.add(names=[name[:1000]])
