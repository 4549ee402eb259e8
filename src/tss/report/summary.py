"""The few lines about cost and collisions that install and its dry run print."""

from __future__ import annotations

from tss.host import budget
from tss.host.model import Discovery
from tss.paths import Place
from tss.preferences import Preferences
from tss.text import count


def before_and_after(place: Place, discovery: Discovery, preferences: Preferences) -> list[str]:
    listed = [skill for skill in discovery.skills if not skill.unlisted]
    lines = []
    for window in budget.WINDOWS:
        stock, capped = (
            budget.fit(listed, cap=cap, budget_chars=window.budget_chars()).chars
            for cap in (budget.STOCK_CAP, preferences.cap)
        )
        lines.append(f"Listing on a {window.label} window: {stock:,} -> {capped:,} characters")
    return lines


def collision_line(discovery: Discovery) -> str:
    """One line, or "" when no names collide."""
    shadowed = sum(skill.unlisted == "shadowed" for skill in discovery.skills)
    return f"{count(shadowed, 'name collision')}: see `tss doctor`." if shadowed else ""
