"""Fitting the list of subagent types into `--agent-budget`."""

from __future__ import annotations

from tss.common.text import flatten, units
from tss.context.descriptions import cut_evenly
from tss.search.sentences import sentences

_WHEN_WORDS = ("use ", "when ", "invoke ", "trigger", "call this ")
_SHORTEST_CHARS = 20  # Less says nothing, so the name then stands alone.


def when_to_use(description: str) -> str:
    """The sentences that say when to use the agent, then the others. Examples are left out."""
    text = flatten(description.replace("\\n", " "))
    for mark in ("<example", "&lt;example", "Examples:", "Example:"):
        text = text.partition(mark)[0] or text
    found = sentences(text)
    found.sort(key=lambda one: not any(f" {word}" in f" {one.lower()}" for word in _WHEN_WORDS))
    return " ".join(found)


def fitted_types(descriptions: dict[str, str], tools: dict[str, str], room_chars: int) -> str:
    """A line for each type, cut evenly. Larger than the room only if the names alone are."""

    def lines(texts: dict[str, str]) -> str:
        return "\n".join(
            f"- {name}: {texts[name]}" if texts.get(name) else f"- {name}" for name in descriptions
        )

    # What an agent may not do matters, but less than what it is for, so it is cut first.
    wholes = {name: f"{when_to_use(text)} {tools[name]}" for name, text in descriptions.items()}
    texts = cut_evenly(wholes, lambda texts: units(lines(texts)) <= room_chars, _SHORTEST_CHARS)
    for name, text in texts.items():
        if text != wholes[name]:  # Half a list of tools would mislead.
            texts[name] = text[: len(wholes[name]) - len(tools[name])].rstrip()
    return lines(texts)
