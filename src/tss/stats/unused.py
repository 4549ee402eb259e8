"""What each plugin and each of the user's skills costs, and when it was last used."""

from __future__ import annotations

import glob
import shlex
import time

from tss.agents.catalog import Catalog
from tss.agents.history import Activity, Use
from tss.agents.reports import Removable
from tss.common.text import flatten, units
from tss.inventory import Inventory
from tss.skill import Skill
from tss.stats.summary import day

UNUSED_AFTER_DAYS = 30  # Claude Code keeps transcripts this long, unless told otherwise.


def _is_unused(use: Use) -> bool:
    if use.times and not use.last:  # Used, but nothing says when.
        return False
    return time.time() - use.last > UNUSED_AFTER_DAYS * 86400


class Row:
    """One removable, with its cost and its use."""

    def __init__(self, removable: Removable, catalog: Catalog, activity: Activity) -> None:
        self.removable = removable
        uses = {skill: activity.skills[skill.name] for skill in removable.members}
        listed = [skill for skill in uses if not skill.unlisted]
        self.skills_used = sum(use.times > 0 for use in uses.values())
        self.skill_chars = sum(map(_listed_chars, listed))
        self.chars = self.skill_chars + removable.subagent_chars
        self.use = Use()
        for use in (removable.use, *uses.values()):
            self.use.add(use.times, use.last)
        self.use.merge(removable.counted.times, removable.counted.last)

        is_pinned = any(skill.name in catalog.marks.pins for skill in uses)
        self.is_unused = _is_unused(self.use) and not is_pinned
        self.idle = [  # Those that a mute would take out of view.
            skill.name
            for skill in listed
            if _is_unused(uses[skill])
            and skill.name not in catalog.marks.pins
            and not catalog.marks.is_muted(skill.name)
        ]

    def as_json(self) -> dict[str, object]:
        removable = self.removable
        plain = ("kind", "name", "source", "command", "setting", "subagents", "subagent_chars")
        return {
            **{key: getattr(removable, key) for key in (*plain, "other_parts", "needed_by")},
            "skills": len(removable.members),
            "skills_used": self.skills_used,
            "skill_chars": self.skill_chars,
            "chars": self.chars,
            "uses": self.use.times,
            "last_used": day(self.use.last),
        }


def _listed_chars(skill: Skill) -> int:
    """Of its line, with the whole description."""
    return units(f"- {skill.name}: {skill.listed}\n")


def rows(catalog: Catalog, inventory: Inventory, activity: Activity) -> list[Row]:
    """All that cost anything, the most costly first."""
    removables = catalog.agent.removables(catalog.place, inventory, activity)
    costly = [row for row in (Row(each, catalog, activity) for each in removables) if row.chars]
    return sorted(costly, key=lambda row: (-row.chars, row.removable.name))


def idle_in_used_plugins(found: list[Row]) -> list[str]:
    return sorted(name for row in found if not row.is_unused for name in row.idle)


def mute_command(names: list[str], plugin: str = "") -> str | None:
    """For these very skills, and for all of a plugin's."""
    words = [glob.escape(name) for name in names] + ([f"{glob.escape(plugin)}:*"] if plugin else [])
    options = ["--"] if any(word.startswith("-") for word in words) else []
    return shlex.join(["tss", "mute", *options, *map(flatten, words)]) if words else None
