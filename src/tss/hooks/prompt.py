"""UserPromptSubmit: a typed `/command`, or a request that some skills may fit."""

from __future__ import annotations

from tss.agents.claude.messages import persons_words, typed_command
from tss.agents.claude.paths import STUB_NAME
from tss.context.notices import ASK_FIRST
from tss.hooks import offers, stub
from tss.hooks.event import Event
from tss.store.view import LiveSkills


def handle(event: Event) -> None:
    prompt = persons_words(event.text("prompt"))
    if command := typed_command(prompt):
        _command(event, command[1:], prompt.removeprefix(command).strip())
    elif event.preferences.suggest and prompt:
        offers.for_prompt(event, prompt)


def _command(event: Event, typed: str, arguments: str) -> None:
    """The user has chosen already, so nothing is offered."""
    if typed == STUB_NAME and event.has_stub():
        stub.answer(event, arguments)
        return

    def look_up(live: LiveSkills | None) -> tuple[str | None, bool]:
        return (live.commands().get(typed), typed in live.names) if live else (None, False)

    found = look_up(event.skills())
    if found == (None, False):  # Perhaps an alias that an edit has just added.
        found = look_up(event.skills(every_file=True))
    name, is_offered = found
    if name or is_offered:
        event.ledger.add(names=[name or typed])
    if name and not arguments:
        event.context.append(ASK_FIRST)
