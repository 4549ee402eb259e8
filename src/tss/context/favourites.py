"""Descriptions worth their room at session start: pinned skills, then the most used.

Stock Claude Code keeps the most-used skills' text when it runs out of budget. The cap takes that
away, and this gives it back.
"""

from __future__ import annotations

from tss.common.text import inert, shorten, units
from tss.context.results import entry
from tss.context.wording import FAVOURITES_HEAD
from tss.skill import Skill
from tss.store.view import LiveSkills

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

BUDGET_CHARS = 1500
DESCRIPTION_CHARS = 480  # Three of the longest still fit.
_CANDIDATES = 40


def _line(row: Skill) -> str:
    return entry(row.name, shorten(inert(row.description), DESCRIPTION_CHARS))


def choose(view: LiveSkills, pins: Sequence[str], used: Sequence[str]) -> list[Skill]:
    live = set(view.names)
    used = [view.aliases.get(name, name) for name in used]
    wanted = [*pins, *[name for name in used if name in live][:_CANDIDATES]]
    room = BUDGET_CHARS - len(FAVOURITES_HEAD) - 1
    rows = []
    for row in (view.named(name) for name in dict.fromkeys(wanted) if name in live):
        size = units(_line(row)) + 1
        # No listed text means `name-only`: the user has asked not to pay for this description.
        if size <= room and (row.listed or row.name in pins):
            rows.append(row)
            room -= size
    return rows


def fitting_pins(view: LiveSkills, pins: Sequence[str]) -> list[str]:
    return [row.name for row in choose(view, pins, ())]


def as_text(rows: Sequence[Skill]) -> str:
    return "\n".join([FAVOURITES_HEAD, *map(_line, rows)]) if rows else ""
