"""What each plugin and each of the user's skills costs, and when it was last used."""

from __future__ import annotations

import os
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from tss.agents.claude import budget, subagent_types, switches
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.usage import plugin_usage
from tss.common.text import units
from tss.place import Place
from tss.skill import Skill
from tss.stats.activity import Activity, Use, day

UNUSED_AFTER_DAYS = 30  # Claude Code keeps transcripts this long, unless told otherwise.


@dataclass
class Removable:
    """A plugin, or a skill outside any plugin: the units that can be switched off."""

    kind: Literal["plugin", "skill"]
    name: str
    source: str  # A plugin's `name@marketplace`, or a skill's source.
    skills: int
    skills_used: int
    skill_chars: int  # Of its lines in the listing, with whole descriptions.
    use: Use
    command: str | None
    setting: str | None = None
    subagents: int = 0
    subagent_chars: int = 0
    other_parts: list[str] = field(default_factory=list)
    needed_by: list[str] = field(default_factory=list)

    @property
    def chars(self) -> int:
        return self.skill_chars + self.subagent_chars

    def is_unused(self, now: float) -> bool:
        if self.use.times and not self.use.last:  # Used, but nothing says when.
            return False
        return now - self.use.last > UNUSED_AFTER_DAYS * 86400


def removables(place: Place, discovery: Discovery, activity: Activity) -> list[Removable]:
    """All that cost anything, the most costly first."""
    uses = _skill_uses(discovery, activity)
    # A user's skill folder that holds a plugin goes on and off with that plugin.
    plugin_at = {plugin.root: plugin.name for plugin in discovery.plugins}
    by_plugin = defaultdict(list)
    for skill in discovery.skills:
        if not skill.stub and skill.source != "builtin":
            folder = os.path.dirname(skill.path or "")
            by_plugin[skill.plugin or plugin_at.get(folder, "")].append(skill)

    found = [_skill(place, skill, uses[skill.name]) for skill in by_plugin[""]]
    counted_by_host = plugin_usage(place)
    for plugin in discovery.plugins:
        skills = by_plugin[plugin.name]
        subagents = [agent for agent in discovery.agents if agent.plugin == plugin.name]
        parts = [uses[skill.name] for skill in skills]
        parts += [activity.subagents[agent.name] for agent in subagents]
        use = Use(sum(p.times for p in parts), max((p.last for p in parts), default=0))
        times, last_ms = counted_by_host.get(plugin.key, (0, 0))
        use.merge(times, last_ms / 1000)
        removable = Removable(
            "plugin",
            plugin.name,
            plugin.key,
            skills=len(skills),
            skills_used=sum(uses[skill.name].times > 0 for skill in skills),
            skill_chars=sum(map(_listed_chars, skills)),
            use=use,
            command=switches.plugin_command(plugin, discovery.layers),
            subagents=len(subagents),
            subagent_chars=sum(units(agent.line) + 1 for agent in subagents),
            other_parts=switches.other_parts(plugin),
            needed_by=switches.needed_by(plugin, discovery.plugins),
        )
        found.append(removable)
    costly = [each for each in found if each.chars]
    return sorted(costly, key=lambda each: (-each.chars, each.name))


def _skill_uses(discovery: Discovery, activity: Activity) -> defaultdict[str, Use]:
    """A skill that a subagent preloads is used whenever that subagent is."""
    uses = activity.skills.copy()
    for agent in discovery.agents:
        run = activity.subagents[agent.name]
        for entry in agent.skills if run.times else ():
            for skill in subagent_types.preloaded(entry, agent.plugin, discovery.skills)[:1]:
                own = uses[skill.name]
                uses[skill.name] = Use(own.times + run.times, max(own.last, run.last))
    return uses


def _skill(place: Place, skill: Skill, use: Use) -> Removable:
    return Removable(
        "skill",
        skill.name,
        skill.source,
        skills=1,
        skills_used=min(use.times, 1),
        skill_chars=_listed_chars(skill),
        use=use,
        command=switches.skill_command(place, skill),
        setting=switches.skill_setting(skill),
    )


def _listed_chars(skill: Skill) -> int:
    if skill.unlisted:
        return 0
    whole = budget.fit([skill], cap=budget.STOCK_CAP, budget_chars=10 * budget.STOCK_CAP)
    return whole.chars + 1


def as_json(removable: Removable) -> dict[str, object]:
    fields = {key: value for key, value in vars(removable).items() if key != "use"}
    use = removable.use
    return {**fields, "chars": removable.chars, "uses": use.times, "last_used": day(use.last)}
