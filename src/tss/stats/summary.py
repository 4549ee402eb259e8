"""The few lines about cost that install, its dry run and stats all print."""

from __future__ import annotations

from collections.abc import Sequence

from tss.agents.claude.discovery import Discovery
from tss.common.text import count
from tss.place import Place
from tss.skill import Skill
from tss.stats.cost import NO_LISTING_GROWTH_CHARS, Cost, costs, estimated_tokens, listed_skills
from tss.stats.layer import Layer
from tss.store.preferences import Preferences

# About what a few offers and one search add back.
SMALL_SAVING_CHARS = 8000


def before_and_after(
    place: Place, discovery: Discovery, chosen: Preferences, layer: Layer
) -> list[str]:
    found = costs(place, discovery, chosen, layer)
    lines = [
        layer.in_words(chosen),
        "Characters spent on skills in every request (tokens are estimates):",
    ]
    for cost in found:
        saving = abs(cost.saving_chars)
        change = "saves" if cost.saving_chars >= 0 else "adds"
        lines.append(
            f"  {cost.window.label} window: {cost.stock.chars:,} stock, {cost.total_chars:,} with "
            f"tss, which {change} {saving:,} (~{estimated_tokens(saving):,} tokens)."
        )
    return [*lines, verdict(found, listed_skills(discovery))]


def verdict(found: Sequence[Cost], skills: Sequence[Skill]) -> str:
    """What the figures come to, in a few sentences that never oversell."""
    small = [cost for cost in found if cost.saving_chars < SMALL_SAVING_CHARS]
    drops = [
        f"{len(c.stock.dropped):,} on a {c.window.label} window" for c in found if c.stock.dropped
    ]
    where = f" on a {small[0].window.label} window" if len(small) == 1 else ""
    if all(cost.saving_chars == 0 for cost in small):
        why = "the listing is the same"
    elif all(cost.saving_chars <= 0 for cost in small):
        why = "tss adds more than it takes away"
    else:
        why = "offers and a search can use up the saving"

    if drops:
        total = count(len(skills), "description")
        said = [f"Of {total}, stock drops {' and '.join(drops)}. With tss, search finds them."]
    else:
        said = ["Stock Claude Code has room for every description here."]
    if small:
        said.append(f"There is little to gain{' in size' * bool(drops)}{where}: {why}.")
    further = min(cost.listing_chars for cost in found) - NO_LISTING_GROWTH_CHARS
    if further >= SMALL_SAVING_CHARS:
        said.append(f"`tss install --no-listing` would take about {round(further, -3):,} more off.")
    if not any(skill.source == "builtin" for skill in skills):
        said.append("No built-in skills are counted.")
    return " ".join(said)
