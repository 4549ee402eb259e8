"""The listing that the mod sends in place of Claude Code's: which skills get how much room.

docs/listing.md gives the order in which the budget is spent.
"""

from __future__ import annotations

from tss.common.text import inert, shorten, units
from tss.context import old_descriptions as descriptions
from tss.context.old_descriptions import (
    SHORTEST_CHARS,
    cut_evenly,
    lines_chars,
    opening_of,
    whole_of,
)
from tss.context.old_directory import directory, every_name, size_chars
from tss.context.results import entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tss.skill import Skill, Source

# With this much room for each skill, built-ins aside, every skill gets a line of description.
_ROOM_FOR_A_LINE_CHARS = 120
# The user's own first sentences are cut, down to this, before any other skill loses its name.
_CLIPPED_SENTENCE_CHARS = 90
_DIRECTORY_SHARE = 0.25  # Of the room, kept for the directory however many own skills there are.
_LEAST_DIRECTORY_CHARS = 120


class Candidates:
    """The skills to list, and which of them matter most to this user."""

    def __init__(
        self,
        sources: dict[str, Source],
        skill_of: Callable[[str], Skill],
        *,
        pins: list[str],
        recent: list[str],
    ) -> None:
        self.sources = dict(sorted(sources.items()))  # By name, so that the text is stable.
        self.skill_of = skill_of  # Called only for the skills whose text is needed.
        self.pins = [name for name in pins if name in sources]
        self.recent = [name for name in recent if name in sources]

    def from_source(self, *sources: Source) -> list[str]:
        return [name for name, source in self.sources.items() if source in sources]

    def others(self, shown: dict[str, str]) -> list[str]:
        return [name for name in self.sources if name not in shown]

    def names_chars(self, shown: dict[str, str], room_chars: int) -> int:
        """What it costs to name all the others. Past the room, only that it is past it."""
        others = self.others(shown)
        least_chars = sum(len(name) - name.find(":") for name in others)
        return least_chars if least_chars > room_chars else size_chars(every_name(others))

    def openings(self, names: list[str], shown: dict[str, str]) -> Iterator[tuple[str, str]]:
        """The first sentence of each that has one and is not yet shown."""
        for name in dict.fromkeys(names):
            if name not in shown and (text := opening_of(self.skill_of(name))):
                yield name, text

    def whole_pins(self, room_chars: int) -> dict[str, str]:
        """Each pin that fits, with its whole description."""
        shown = {}
        for name in self.pins:
            text = inert(self.skill_of(name).description)
            if descriptions.line_chars(name, text) <= room_chars:
                room_chars -= descriptions.line_chars(name, text)
                shown[name] = text
        return shown

    def lengthened(self, shown: dict[str, str], spare_chars: int) -> dict[str, str]:
        """Spend what is left on whole first sentences, and then on longer descriptions."""
        room_chars = lines_chars(shown) + spare_chars
        own = {name for name in shown if self.sources[name] not in ("plugin", "builtin")}
        for names, text_of in ((own, opening_of), (shown, opening_of), (shown, whole_of)):
            longer = {name: text_of(self.skill_of(name)) for name in shown if name in names}
            shown = descriptions.lengthen(shown, longer, room_chars - lines_chars(shown))
        return shown


def describe(skills: Candidates, room_chars: int) -> dict[str, str]:
    """The skills that get a line of their own, with their text. It leaves room for the rest."""
    shown = skills.whole_pins(room_chars - _LEAST_DIRECTORY_CHARS)
    if everyone := _a_line_each(skills, shown, room_chars):
        return everyone

    first = [*skills.from_source("project"), *skills.recent]
    own = skills.from_source("user", "managed")
    for names in ([*first, *own], first):
        if more := _sentences(skills, names, shown, room_chars):
            shown.update(more)
            break
    else:  # Even the project's are too many, so the directory takes those that do not fit.
        spare_chars = int(room_chars * (1 - _DIRECTORY_SHARE)) - lines_chars(shown)
        if first and skills.names_chars(shown, room_chars) > room_chars - lines_chars(shown):
            shown.update(descriptions.as_many_as_fit(skills.openings(first, shown), spare_chars))

    def spare_chars_with(texts: dict[str, str]) -> int:
        return room_chars - lines_chars(texts) - skills.names_chars(texts, room_chars)

    spare_chars = spare_chars_with(shown)
    if spare_chars < 0:
        return shown
    # Every name fits. What is left goes to first sentences, the user's own skills first.
    rest = [*first, *own, *skills.from_source("builtin"), *skills.sources]
    more = descriptions.as_many_as_fit(skills.openings(rest, shown), 2 * spare_chars)
    lines = list(more.items())
    count = descriptions.largest(
        lambda count: spare_chars_with({**shown, **dict(lines[:count])}) >= 0, len(lines)
    )
    shown.update(lines[:count])
    return skills.lengthened(shown, spare_chars_with(shown))


def _a_line_each(skills: Candidates, pins: dict[str, str], room_chars: int) -> dict[str, str]:
    """A line for every skill, if there are few enough. Else nothing."""
    installed = len(skills.sources) - len(skills.from_source("builtin"))
    if installed * _ROOM_FOR_A_LINE_CHARS > room_chars:
        return {}
    order = [*skills.from_source("project", "user", "managed"), *skills.sources]
    openings = dict(skills.openings(order, pins))
    room_chars -= size_chars(every_name(skills.others({**pins, **openings})))
    short = {name: shorten(text, SHORTEST_CHARS) for name, text in openings.items()}
    shown = {**pins, **short}
    if lines_chars(shown) > room_chars:
        return {}
    return skills.lengthened(shown, room_chars - lines_chars(shown))


def _sentences(
    skills: Candidates, names: list[str], shown: dict[str, str], room_chars: int
) -> dict[str, str]:
    """First sentences for all of `names`, or nothing if they would crowd out the rest."""
    if not names or len(names) * SHORTEST_CHARS > room_chars:
        return {}
    texts = dict(skills.openings(names, shown))
    names_chars = skills.names_chars({**shown, **texts}, room_chars)
    directory_chars = min(names_chars, int(room_chars * _DIRECTORY_SHARE))
    room_chars -= lines_chars(shown)
    return (
        cut_evenly(texts, room_chars - names_chars, _CLIPPED_SENTENCE_CHARS)
        or cut_evenly(texts, room_chars - directory_chars, _CLIPPED_SENTENCE_CHARS)
        or {}
    )


def room_under(head: list[str], budget_chars: int) -> int:
    """What the heading and the rule leave. The last line needs no line end."""
    return budget_chars - units("\n".join(head))


def fitted(head: list[str], skills: Candidates, shown: dict[str, str], budget_chars: int) -> str:
    """The text: `head`, the skills that `describe` chose, and then the rest."""
    room_chars = room_under(head, budget_chars) - lines_chars(shown)
    others = skills.others(shown)
    if skills.names_chars(shown, room_chars) <= room_chars:
        rest = every_name(others)
    else:
        builtins = [name for name in others if skills.sources[name] == "builtin"]
        rest = directory(others, builtins, skills.skill_of, room_chars)
    return "\n".join([*head, *(entry(name, text) for name, text in shown.items()), *rest])
