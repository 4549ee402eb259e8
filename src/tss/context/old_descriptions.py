"""Sharing a number of characters among skills' descriptions."""

from __future__ import annotations

from tss.common.text import inert, shorten, units
from tss.context.results import entry
from tss.search.sentences import sentences
from tss.skill import Skill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

# A shorter description does not tell what a skill is for.
SHORTEST_CHARS = 40
_LEAST_SENTENCE_CHARS = 25  # "PDF tools." is read together with the sentence after it.
_LONGEST_CHARS = 1536  # Claude Code's own limit.


def first_sentence(description: str) -> str:
    text = ""
    for sentence in sentences(description[:_LONGEST_CHARS]):
        text = f"{text} {sentence}".lstrip()
        if len(text) >= _LEAST_SENTENCE_CHARS:
            break
    return text


def opening_of(skill: Skill) -> str:
    """Its first sentence. Nothing under `name-only`, where the user has declined to pay for it."""
    return inert(first_sentence(skill.description)) if skill.listed else ""


def whole_of(skill: Skill) -> str:
    return inert(skill.description[:_LONGEST_CHARS]) if skill.listed else ""


def line_chars(name: str, text: str) -> int:
    """What a skill's line costs, with its line end."""
    return units(entry(name, text)) + 1


def lines_chars(texts: dict[str, str]) -> int:
    return sum(line_chars(name, text) for name, text in texts.items())


def cut_evenly(texts: dict[str, str], room_chars: int, least_chars: int) -> dict[str, str] | None:
    """The texts with only the longest cut, and as little as lets their lines fit.

    None if they do not fit even when cut to `least_chars`.
    """

    def cut(limit: int) -> dict[str, str]:
        return {name: shorten(text, max(limit, least_chars)) for name, text in texts.items()}

    return _longest_that_fits(cut, texts, room_chars)


def lengthen(shown: dict[str, str], longer: dict[str, str], spare_chars: int) -> dict[str, str]:
    """`shown`, with the spare room shared evenly toward the `longer` texts."""
    growing = {name: text for name, text in longer.items() if len(text) > len(shown[name])}

    def grown(name: str, limit: int) -> str:
        before, text = shown[name], growing[name]
        # A few words of a further sentence, which then breaks off, are not worth their room.
        least_chars = len(before) + (10 if before.endswith("…") else SHORTEST_CHARS)
        return shorten(text, limit) if limit >= min(least_chars, len(text)) else before

    def cut(limit: int) -> dict[str, str]:
        return {name: grown(name, limit) for name in growing}

    room_chars = lines_chars(cut(0)) + spare_chars
    return {**shown, **(_longest_that_fits(cut, growing, room_chars) or {})}


def _longest_that_fits(
    cut: Callable[[int], dict[str, str]], texts: dict[str, str], room_chars: int
) -> dict[str, str] | None:
    """`cut(limit)` for the highest limit at which its lines fit."""
    room_chars -= lines_chars(dict.fromkeys(texts, "")) + len(": ") * len(texts)

    def fits(limit: int) -> bool:
        return units("".join(cut(limit).values())) <= room_chars

    return cut(largest(fits, max(map(len, texts.values()), default=0))) if fits(0) else None


def largest(fits: Callable[[int], bool], most: int) -> int:
    """The largest number up to `most` that fits, or 0."""
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        if fits(middle):
            low = middle
        else:
            high = middle - 1
    return low


def as_many_as_fit(texts: Iterable[tuple[str, str]], room_chars: int) -> dict[str, str]:
    """The first names and texts whose lines fit. No more of `texts` is read than that takes."""
    shown = {}
    for name, text in texts:
        room_chars -= line_chars(name, text)
        if room_chars < 0:
            break
        shown[name] = text
    return shown
