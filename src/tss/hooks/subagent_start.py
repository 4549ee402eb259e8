"""SubagentStart: subagents get the capped listing, but not what SessionStart said."""

from __future__ import annotations

from tss.hooks import offers
from tss.hooks.event import Event
from tss.hooks.opening import Opening
from tss.store.sessions import valid_id


def handle(event: Event) -> None:
    agent, agent_type = valid_id(event.text("agent_id")), event.text("agent_type")
    # A fork inherits the pointer. The event also fires when a subagent that has it is resumed.
    if agent_type == "fork" or agent in event.ledger.agents():
        return
    if event.can_use_skills(agent_type):
        if pointer := Opening(event.place, event.preferences, event.skills()).pointer():
            event.context.append(pointer)
        event.ledger.add(agent=agent)
        if event.preferences.suggest:
            offers.for_subagent(event)
