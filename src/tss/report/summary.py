"""The few lines about cost and collisions that install, its dry run and stats all print."""

from __future__ import annotations

from collections.abc import Sequence

from tss.host.model import Discovery
from tss.paths import Place
from tss.preferences import Preferences
from tss.report.collisions import collision_groups
from tss.report.cost import Cost, costs, estimated_tokens, listed_skills
from tss.text import count, flatten

# About what a conversation's offers (4,000) and one search (4,096) can add back.
SMALL_SAVING_CHARS = 8000


def before_and_after(place: Place, discovery: Discovery, preferences: Preferences) -> list[str]:
    found = costs(place, discovery, preferences)
    lines = ["Characters spent on skills in every request (tokens are estimates):"]
    for cost in found:
        saving = abs(cost.saving_chars)
        change = "saves" if cost.saving_chars >= 0 else "adds"
        lines.append(
            f"  {cost.window.label} window: {cost.stock.chars:,} stock, {cost.total_chars:,} with "
            f"tss, which {change} {saving:,} (~{estimated_tokens(saving):,} tokens)."
        )
    return [*lines, verdict(found, len(listed_skills(discovery)))]


def verdict(found: Sequence[Cost], skills: int) -> str:
    """What the figures come to, in a sentence or two that never oversell."""
    small = [cost for cost in found if cost.saving_chars < SMALL_SAVING_CHARS]
    dropping = [cost for cost in found if cost.stock.dropped]
    if not dropping:
        fits = "stock Claude Code has room for every description here"
        if len(small) == len(found):
            return f"There is little to gain: {fits}, and a few searches use up any saving."
        return f"The gain is the smaller listing, since {fits}."
    drops = " and ".join(f"{len(c.stock.dropped):,} on a {c.window.label} window" for c in dropping)
    text = f"Of {count(skills, 'description')}, stock drops {drops}. Search sees them all."
    if small:
        where = "" if len(small) == len(found) else f" on a {small[0].window.label} window"
        text += f" There is little to gain in size{where}: a few searches use up any saving."
    return text


def collision_line(discovery: Discovery) -> str:
    """One line, or "" when no names collide."""
    groups = [group for _, group in collision_groups(discovery.skills)]
    if not groups:
        return ""
    names = list(dict.fromkeys(flatten(group[0].name) for group in groups))
    shown = ", ".join(names[:3] + ["..."] * (len(names) > 3))
    return f"{count(len(groups), 'name collision')} ({shown}): `tss doctor` explains."
