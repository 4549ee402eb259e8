"""Every skill and subagent that Claude Code would know in a working folder, by its own rules.

`skill_locations` says where to look. docs/discovery.md states the rules, and
tests/claude/test_differential.py holds them to the real CLI.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tss import frontmatter
from tss.agents.claude import naming, plugin_skills, restrictions, scan, settings
from tss.agents.claude.disk import Disk
from tss.agents.claude.loader import Loader, Reader
from tss.agents.claude.paths import is_stub, stub_path
from tss.agents.claude.permissions import SKILL_TOOL, covers_skill
from tss.agents.claude.plugin_loading import load_plugins
from tss.agents.claude.plugins import Plugin, folder_switch
from tss.agents.claude.skill_locations import Folder, Locations
from tss.agents.claude.subagent_types import Agent, find_agent, loaded, read_agents
from tss.common.stamps import Watch
from tss.inventory import Inventory
from tss.place import Place
from tss.skill import Facts, Skill

# `disableBundledSkills` leaves this one, which comes from a built-in plugin (2.1.358).
_NOT_BUNDLED = ("plugin-authoring",)
# It hides these from the model, and a person can still type them.
_ALSO_COMMANDS = ("init", "security-review")


@dataclass
class Discovery(Inventory):
    folders: list[str] = field(default_factory=list)  # Every folder of skills that was read.
    plugins: list[Plugin] = field(default_factory=list)
    agents: list[Agent] = field(default_factory=list)
    unloaded_agents: list[Agent] = field(default_factory=list)  # Shadowed, or with no name.
    layers: list[settings.Layer] = field(default_factory=list)


def _read_afresh(path: str, _stamp: int) -> Facts:
    return frontmatter.read_facts(path)


@dataclass
class FoundFiles:
    """All that discovery reads from the disk. `settle` makes a Discovery of it."""

    locations: Locations
    loader: Loader
    plugins: list[Plugin]
    agent_definitions: list[Agent]
    switched_off: set[str]  # The SKILL.md of each skill folder whose plugin is switched off.
    # These come in order of precedence, with the built-ins between the first two.
    skills: list[Skill]
    synced: list[Skill]
    nested: dict[str, list[Skill]]  # By their `.claude/skills` folder.

    @property
    def watch(self) -> Watch:
        return self.locations.disk.watch

    @property
    def names(self) -> set[str]:
        """The names that have a file. A nested skill has two, since it may gain a prefix."""
        names = {skill.name for skill in self.skills + self.synced}
        for path, skills in self.nested.items():
            prefix = naming.nested_prefix(path, self.locations.place.cwd)
            names.update(name for s in skills for name in (s.name, f"{prefix}:{s.name}"))
        return names

    @property
    def plugin_names(self) -> set[str]:
        return {plugin.name for plugin in self.plugins}


def discover(
    place: Place,
    *,
    read: Reader = _read_afresh,
    added_dirs: Sequence[str] = (),
    fileless: Sequence[Skill] = (),
    own_deny_rule: bool = False,
) -> Discovery:
    """Every skill, the hidden and the shadowed too: `find_files`, then `settle`."""
    found = find_files(place, read=read, extra_dirs=added_dirs)
    return settle(found, {}, fileless=fileless, own_deny_rule=own_deny_rule)


def find_files(
    place: Place,
    *,
    read: Reader = _read_afresh,
    extra_dirs: Sequence[str] = (),
    nested_dirs: Sequence[str] = (),
) -> FoundFiles:
    """Read everything that would load. Raises TssError past `scan.MAX_FILES`.

    `read(path, stamp)` gives a file's facts. `extra_dirs` are folders that a conversation has
    added, and `nested_dirs` the `.claude/skills` below the working folder that it has loaded.
    """
    disk = Disk()
    locations = Locations(place, disk, extra_dirs)
    loader = Loader(disk, read, home=place.home)
    skills, added = _local_skills(locations, loader)

    enabled = settings.plugins_enabled_by(locations.added_dirs("skills"), disk)
    enabled.update(settings.merged(locations.layers, "enabledPlugins"))
    plugins = load_plugins(locations, enabled, loader.skipped)
    of_plugins = [s for plugin in plugins for s in plugin_skills.commands_of(plugin, loader)]
    of_plugins += [s for plugin in plugins for s in plugin_skills.skills_of(plugin, loader)]
    naming.yield_to_plugins(added, of_plugins)
    switched_off = {
        os.path.join(root, scan.SKILL_FILE)
        for root in locations.plugins_among_skills
        if enabled.get(folder_switch(disk, root)) is False
    }
    return FoundFiles(
        locations,
        loader,
        plugins,
        read_agents(locations, plugins),
        switched_off,
        skills + of_plugins,
        synced=[s for folder in locations.synced() for s in loader.synced_skills(folder)],
        nested={f: loader.skills(Folder(f, "project")) for f in locations.nested(nested_dirs)},
    )


def settle(
    found: FoundFiles,
    builtins: Mapping[str, str],
    *,
    fileless: Sequence[Skill] = (),
    own_deny_rule: bool = False,
) -> Discovery:
    """Add the skills that have no file, and apply settings and precedence. Call it only once.

    `builtins` has their text by name. `own_deny_rule` says that `--no-listing` has put `Skill`
    among the user's deny rules, which then does not turn skills off.
    """
    locations = found.locations
    skills = found.skills + found.synced + _builtin_skills(builtins, fileless, locations)
    naming.scope_nested(found.nested, skills, locations.place.cwd)
    skills += [skill for in_folder in found.nested.values() for skill in in_folder]

    stub = stub_path(locations.place)
    for skill in skills:
        if skill.path == stub and skill.facts:
            skill.stub = is_stub(stub)
        if skill.path in found.switched_off:
            _turn_off(skill)
    if overrides := settings.merged(locations.layers, "skillOverrides"):
        _apply_overrides(skills, overrides)
    naming.assign_names(skills)

    agents = loaded(found.agent_definitions)
    skills_off = why_skills_are_off(locations, agents, own_deny_rule=own_deny_rule)
    rules = restrictions.permission_rules(locations.layers, "deny")
    denials = [rule.text for rule in rules if rule.text.startswith(f"{SKILL_TOOL}(")]
    if skills_off or denials:
        for skill in skills:
            skill.denied = bool(skills_off) or any(covers_skill(rule, skill) for rule in denials)
    in_force = set(agents)
    return Discovery(
        skills,
        watch=found.watch,
        folders=found.loader.folders,
        skipped=found.loader.skipped,
        plugins=found.plugins,
        agents=agents,
        unloaded_agents=[agent for agent in found.agent_definitions if agent not in in_force],
        layers=locations.layers,
        skills_off=skills_off,
        subagents_without_skills=[agent.name for agent in agents if not agent.has_skill_tool],
    )


def why_skills_are_off(
    locations: Locations, agents: Sequence[Agent], *, own_deny_rule: bool
) -> str:
    """The flag or setting that leaves the model no Skill tool, in words, or ""."""
    place, layers = locations.place, locations.layers
    if locations.is_on("CLAUDE_CODE_SIMPLE"):
        return "CLAUDE_CODE_SIMPLE is set"
    for rule in restrictions.skill_tool_rules(layers, own_deny_rule=own_deny_rule):
        return f"the rule `{rule.text}` in {place.short(rule.layer.path)} denies the Skill tool"
    main = settings.effective(layers, "agent")[0]
    agent = find_agent(str(main), agents) if main else None
    if agent and not agent.has_skill_tool:
        return f"the main agent, `{agent.name}`, does not have the Skill tool"
    return ""


def _local_skills(locations: Locations, loader: Loader) -> tuple[list[Skill], list[Skill]]:
    """Everything outside plugins in order of precedence, and the part from added folders."""
    skills: list[Skill] = []
    added: list[Skill] = []
    for folder in locations.standard("skills"):
        skills += loader.skills(folder)
    for root in locations.added_dirs("skills"):
        found = loader.skills(Folder(os.path.join(root, ".claude", "skills"), "project"))
        naming.scope_added_skills(found, root, skills)
        skills += found
        added += found
    for folder in locations.standard("commands"):
        skills += loader.commands(folder)
    for root in locations.added_dirs("commands"):
        found = loader.commands(Folder(os.path.join(root, ".claude", "commands"), "project"))
        naming.scope_added_commands(found, root, skills)
        skills += found
        added += found
    return skills, added


def _builtin_skills(
    builtins: Mapping[str, str], fileless: Sequence[Skill], locations: Locations
) -> list[Skill]:
    skills = [Skill(name, "builtin", text, text) for name, text in builtins.items()]
    skills += fileless
    by_setting = settings.effective(locations.layers, "disableBundledSkills")[0] is True
    if by_setting or locations.is_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"):
        for skill in skills:
            if skill.name in _ALSO_COMMANDS:
                skill.unlisted = "manual-only"
            elif skill.source == "builtin" and skill.name not in _NOT_BUNDLED:
                _turn_off(skill)
    return skills


def _turn_off(skill: Skill) -> None:
    skill.unlisted = "off"
    skill.user_invocable = False


def _apply_overrides(skills: Sequence[Skill], overrides: Mapping[str, object]) -> None:
    for skill in skills:
        override = overrides.get(skill.name) or overrides.get(skill.unscoped or skill.name)
        if skill.source == "plugin":
            continue
        if override == "name-only":
            skill.listed = ""
        elif skill.unlisted in ("shadowed", "off"):
            continue
        elif override == "off":
            _turn_off(skill)
        elif override == "user-invocable-only":
            skill.unlisted = "manual-only"
