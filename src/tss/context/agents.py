"""Fitting the list of subagent types into `--agent-budget`."""

from __future__ import annotations

from tss.agents.claude.listing import AgentListing
from tss.common.text import flatten, shorten, units
from tss.context.old_descriptions import largest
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


def fitted(listing: AgentListing, budget_chars: int) -> str:
    """Every name, with descriptions cut evenly. Over the budget only if the names alone are."""
    if units(listing.text) <= budget_chars or not listing.descriptions:
        return listing.text
    texts = {name: when_to_use(text) for name, text in listing.descriptions.items()}

    def cut(limit_chars: int) -> str:
        lines = []
        for name, text in texts.items():
            short = shorten(text, limit_chars) if limit_chars >= _SHORTEST_CHARS else ""
            tools = listing.tools[name]
            # What an agent may not do matters, but less than what it is for.
            if short and tools and len(short) + len(tools) < limit_chars:
                short += f" {tools}"
            lines.append(f"- {name}: {short}" if short else f"- {name}")
        return "\n".join([listing.heading, *lines]) + listing.closing

    return cut(largest(lambda limit: units(cut(limit)) <= budget_chars, budget_chars))
