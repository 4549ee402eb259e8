"""Offering confident matches for a prompt, within budgets: every offer stays in the history."""

from __future__ import annotations

from tss.common.text import units
from tss.context.offers import CONVERSATION_CHARS, OFFER_CHARS, offer_text
from tss.hooks.event import Event
from tss.search.fit import suggest
from tss.search.names import resolve
from tss.skill import Skill
from tss.store.view import LiveSkills


def offer(event: Event, prompt: str) -> None:
    room = min(OFFER_CHARS, CONVERSATION_CHARS - event.ledger.spent_chars())

    def choose(view: LiveSkills) -> list[Skill]:
        confident = [view.names[number] for number in suggest(view.corpus, prompt)]
        # The Skill tool takes aliases and some bare names, and the ledger has what it was given.
        seen = event.ledger.names() if confident else set()
        for name in seen.difference(view.names):
            seen.update(resolve(name, view.names, view.aliases))
        return [view.named(name) for name in confident if name not in seen]

    skills = event.current_skills(choose)
    while skills:
        if text := offer_text(skills, room, listing=event.preferences.listing):
            # An offer that cannot be written down could be repeated without limit.
            if event.ledger.add(names=[skill.name for skill in skills], chars=units(text)):
                event.context.append(text)
            return
        skills.pop()
