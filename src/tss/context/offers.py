"""What the model is told about the skills that fit a prompt. Every offer stays in the history."""

from __future__ import annotations

from tss.common.text import inert, shorten, units
from tss.context.results import entry
from tss.skill import Skill

OFFER_HEAD = "[tss] Skills that may fit this request. They are only candidates:"
# Names follow on the same line, separated by ", ".
HINT_HEAD = "[tss] Possibly relevant skills: "

OFFER_CHARS = 900
CONVERSATION_CHARS = 4000
# Less of a description is too little to judge by.
MIN_DESCRIPTION_CHARS = 80
MAX_DESCRIPTION_CHARS = 400


def offer_tail(listing: bool) -> str:
    load = "invoke it with the Skill tool" if listing else "load it with `tss-search --show NAME`"
    return f"If one fits, {load}. If none does, ignore this."


def offer_text(skills: list[Skill], room_chars: int, *, listing: bool) -> str:
    """The skills, each with an even share of the room. Empty if that share is too small."""
    texts = [inert(skill.description[: 2 * MAX_DESCRIPTION_CHARS]) for skill in skills]
    for limit in range(MAX_DESCRIPTION_CHARS, MIN_DESCRIPTION_CHARS - 1, -20):
        lines = [entry(skill.name, shorten(text, limit)) for skill, text in zip(skills, texts)]
        offer = "\n".join([OFFER_HEAD, *lines, offer_tail(listing)])
        if units(offer) <= room_chars:
            return offer
    return ""
