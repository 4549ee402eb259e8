"""Offering confident matches for a prompt, within budgets: every offer stays in the history."""

from __future__ import annotations

from tss.common.text import inert, shorten, units
from tss.context.results import entry
from tss.context.wording import OFFER_HEAD, offer_tail
from tss.hooks.event import Event
from tss.search.fit import suggest
from tss.search.names import resolve
from tss.skill import Skill
from tss.store.view import LiveSkills

OFFER_CHARS = 900
CONVERSATION_CHARS = 4000
# Enough to judge by. Less is a guess, and more spends the conversation's budget sooner.
_LEAST_CHARS = 80
_MOST_CHARS = 400


def offer(event: Event, prompt: str) -> None:
    room = min(OFFER_CHARS, CONVERSATION_CHARS - event.ledger.spent_chars())
    tail = offer_tail(event.preferences.listing)
    if room < len(OFFER_HEAD) + len(tail) + _LEAST_CHARS:
        return

    def choose(view: LiveSkills) -> list[Skill]:
        confident = [view.names[number] for number in suggest(view.corpus, prompt)]
        # The Skill tool takes aliases and some bare names, and the ledger has what it was given.
        seen = event.ledger.names() if confident else set()
        for name in seen.difference(view.names):
            seen.update(resolve(name, view.names, view.aliases))
        return [view.named(name) for name in confident if name not in seen]

    rows = event.current_skills(choose)
    while rows:
        if lines := _lines(rows, room - len(OFFER_HEAD) - len(tail) - 1):
            text = "\n".join([OFFER_HEAD, *lines, tail])
            # An offer that cannot be written down could be repeated without limit.
            if event.ledger.add(names=[row.name for row in rows], chars=units(text)):
                event.context.append(text)
            return
        rows.pop()


def _lines(rows: list[Skill], room: int) -> list[str]:
    """The longest even share of the room for each description. Empty if that is too little."""
    texts = [inert(row.description[: 2 * _MOST_CHARS]) for row in rows]
    for limit in range(_MOST_CHARS, _LEAST_CHARS - 1, -20):
        lines = [entry(row.name, shorten(text, limit)) for row, text in zip(rows, texts)]
        if sum(units(line) + 1 for line in lines) <= room:
            return lines
    return []
