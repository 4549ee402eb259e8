"""Offering the skills that fit a user's prompt, or a subagent's task."""

from __future__ import annotations

import time

from tss.agents.claude.messages import earlier_message, possible_tasks
from tss.common.text import units
from tss.context import offers
from tss.context.offers import Known, Offer
from tss.hooks.event import Event
from tss.search.names import resolve
from tss.skill import Skill
from tss.store.view import LiveSkills

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Claude Code writes its transcript every 100 ms (2.1.358), and a subagent may start before that.
_MAX_PAUSES, _PAUSE_S = 12, 0.025


def for_prompt(event: Event, prompt: str) -> None:
    ledger = event.ledger
    room_chars = offers.allowance(ledger.spent_by_prompt())
    if not ledger.count_prompt():  # With no record of what was spent, keep to the steady rate.
        room_chars = offers.CHARS_PER_PROMPT
    transcript = event.text("transcript_path")

    def make(live: LiveSkills) -> Offer:
        fit = offers.read(live, prompt, lambda: earlier_message(transcript, prompt))
        known = _known(event, live) if fit.need >= offers.MIN_NEED else Known()
        return Offer(fit, known, listing=event.preferences.listing, room_chars=room_chars)

    if offer := _current_offer(event, make):
        event.context.append(offer.text)
        if line := offer.screen_line():
            event.screen.append(line)
        ledger.add(
            names=[candidate.skill.name for candidate in offer.described],
            hinted=[candidate.skill.name for candidate in offer.named],
            chars=units(offer.text),
        )


def for_subagent(event: Event) -> None:
    """A subagent has its own history, so what the main conversation was offered does not count."""
    tasks = _tasks(event)
    found = [offer for task in tasks.values() if (offer := _offer_for_task(event, task))]
    if len(tasks) == 1:
        event.ledger.add(calls=list(tasks))
        event.context += [offer.text for offer in found]
    elif found:  # Its task is one of several, so it is only told the best name for each.
        best = [(offer.described + offer.named)[0] for offer in found]
        event.context.append(offers.hint_line(best[: offers.MAX_SKILLS]))


def _tasks(event: Event) -> dict[str, str]:
    """The subagent's task, or where several started at once, the tasks that it may have."""
    transcript, taken = event.text("transcript_path"), event.ledger.calls()
    is_being_written = bool(transcript and event.conversation.process_id)
    pauses_left = _MAX_PAUSES if is_being_written else 0
    while True:
        found = possible_tasks(transcript, event.text("agent_id"), event.text("agent_type"))
        tasks = {call: task for call, task in found.items() if call not in taken}
        if len(tasks) == 1 or not pauses_left:
            return tasks
        pauses_left -= 1
        time.sleep(_PAUSE_S)


def _offer_for_task(event: Event, task: str) -> Offer | None:
    def make(live: LiveSkills) -> Offer:
        known = Known(listed=event.described())
        return Offer(offers.read(live, task), known, listing=event.preferences.listing)

    return _current_offer(event, make)


def _current_offer(event: Event, make: Callable[[LiveSkills], Offer]) -> Offer | None:
    """The offer, made again if one of its skills has been edited. None if it has no skills."""
    made: list[Offer] = []

    def choose(live: LiveSkills) -> list[Skill]:
        made.append(make(live))
        return [candidate.skill for candidate in made[-1].described + made[-1].named]

    return made[-1] if event.current_skills(choose) else None


def _known(event: Event, live: LiveSkills) -> Known:
    told = event.ledger.names()
    # The Skill tool takes aliases and some bare names, and the ledger has what it was given.
    for name in told.difference(live.names):
        told.update(resolve(name, live.names, live.aliases))
    return Known(listed=event.described(), told=told, hinted=event.ledger.hinted())
