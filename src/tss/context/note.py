"""What the settings hooks add to Claude Code's own listing, for where no mod runs."""

from __future__ import annotations

from tss.context import old_descriptions as descriptions
from tss.context.old_listing import Candidates
from tss.context.results import entry

DESCRIPTIONS_HEAD = "[tss] Pinned, own and recently used skills:"
LEAST_DESCRIPTIONS_CHARS = 1500
MOST_DESCRIPTIONS_CHARS = 9000  # Claude Code turns a hook's text of over 10,000 into a file.


def describe(skills: Candidates, room_chars: int) -> dict[str, str]:
    """Pins whole, then the project's, the recently used and the user's own, as far as they fit."""
    room_chars = min(max(room_chars, LEAST_DESCRIPTIONS_CHARS), MOST_DESCRIPTIONS_CHARS)
    room_chars -= len(DESCRIPTIONS_HEAD) + 1
    shown = skills.whole_pins(room_chars)
    own = [*skills.from_source("project"), *skills.recent, *skills.from_source("user", "managed")]
    spare_chars = room_chars - descriptions.lines_chars(shown)
    # Cutting the longest sentences may make room for them all.
    most = descriptions.as_many_as_fit(skills.openings(own, shown), 3 * spare_chars)
    more = descriptions.cut_evenly(most, spare_chars, 2 * descriptions.SHORTEST_CHARS)
    shown.update(more or descriptions.as_many_as_fit(most.items(), spare_chars))
    return skills.lengthened(shown, room_chars - descriptions.lines_chars(shown))


def description_lines(shown: dict[str, str]) -> list[str]:
    lines = [entry(name, text) for name, text in shown.items()]
    return [DESCRIPTIONS_HEAD, *lines] if lines else []


def for_the_mod_to_drop(text: str) -> str:
    """The mod takes out what is between these tags, which no skill's text can hold."""
    return f"<tss-note>\n{text}\n</tss-note>"
