"""SubagentStart: subagents get the capped listing, but not what SessionStart said."""

from __future__ import annotations

from tss.context.wording import pointer
from tss.hooks.event import Event
from tss.store.sessions import valid_id

# A fork inherits the pointer, and statusline-setup has neither Bash nor the Skill tool (2.1.358).
_NEED_NONE = ("fork", "statusline-setup")


def handle(event: Event) -> None:
    agent = valid_id(event.text("agent_id"))
    # The event fires again when a subagent is resumed, with the pointer still in its history.
    if event.text("agent_type") not in _NEED_NONE and agent not in event.ledger.agents():
        event.context.append(pointer(event.preferences.listing, event.has_stub()))
        event.ledger.add(agent=agent)
