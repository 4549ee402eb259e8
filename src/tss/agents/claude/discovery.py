"""The skills and subagents that Claude Code would load in a working folder.

This is a scan of the documented places, under the documented switches. It is a good estimate, and
in a conversation Claude Code's own listing has the last word. docs/discovery.md states the rules.
"""

from __future__ import annotations

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from tss.agents.claude import restrictions, settings, subagent_types
from tss.agents.claude.disk import SKILL_FILE, SYNCED_FOLDER, Disk
from tss.agents.claude.loader import Loader, Reader, assign_names, read_afresh
from tss.agents.claude.marketplaces import load_plugins
from tss.agents.claude.paths import is_stub, stub_path
from tss.agents.claude.plugins import Plugin, skills_of
from tss.agents.claude.project import project_folders
from tss.agents.claude.restrictions import SKILL_TOOL
from tss.agents.claude.settings import Layer
from tss.agents.claude.stock_text import MODEL_ONLY_BUILTINS
from tss.agents.claude.subagent_types import Subagent
from tss.agents.claude.usage import state_section
from tss.inventory import Inventory
from tss.place import Place
from tss.skill import Skill, Source

# `disableBundledSkills` leaves this one, which comes from a built-in plugin (2.1.358).
_NOT_BUNDLED = ("plugin-authoring",)
# It hides these from the model, and a person can still type them.
_ALSO_COMMANDS = ("init", "security-review")


@dataclass
class Discovery(Inventory):
    folders: list[str] = field(default_factory=list)  # Every folder of skills that was read.
    plugins: list[Plugin] = field(default_factory=list)
    # The plugins among the user's skills that are off, by the SKILL.md that goes off with each.
    switched_off: dict[str, Plugin] = field(default_factory=dict)
    agents: list[Subagent] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)


def discover(
    place: Place,
    *,
    read: Reader = read_afresh,
    added_dirs: Sequence[str] = (),
    fileless: Sequence[Skill] = (),
    own_deny_rule: bool = False,
) -> Discovery:
    """Every skill, the hidden and the shadowed too. Raises TssError past `disk.MAX_FILES`.

    `added_dirs` are further folders whose `.claude` a conversation has loaded. `fileless` are the
    built-ins, and the skills that only Claude Code has told of. `own_deny_rule` says that
    `--no-listing` has put `Skill` among the user's deny rules, which then does not turn skills off.
    """
    disk = Disk()
    loader = Loader(disk, read, place.home)
    layers = settings.read_layers(place, disk.watch)
    plugins, plugins_off = load_plugins(place, layers, disk)
    switched_off = {os.path.join(plugin.root, SKILL_FILE): plugin for plugin in plugins_off}

    skills = _skills_with_files(place, layers, plugins, added_dirs, loader) + list(fileless)
    _apply_switches(place, layers, skills, switched_off)
    assign_names(skills)

    agents = _subagents(place, layers, plugins, disk)
    skills_off = ""
    for rule in restrictions.skill_tool_rules(layers, own_deny_rule=own_deny_rule):
        skills_off = f"`{rule.text}` in {place.short(rule.layer.path)} denies the Skill tool"
    restrictions.mark_denied(layers, skills, everything=bool(skills_off))
    # With `--no-listing`, a skill is loaded through the shell.
    loaders = ("Bash", "PowerShell") if own_deny_rule else (SKILL_TOOL,)
    return Discovery(
        skills,
        watch=disk.watch,
        skipped=disk.skipped,
        skills_off=skills_off,
        subagents_without_skills=[
            agent.name for agent in agents if not any(map(agent.has_tool, loaders))
        ],
        folders=loader.folders,
        plugins=plugins,
        switched_off=switched_off,
        agents=agents,
        layers=layers,
    )


def _folders(place: Place, layers: Sequence[Layer], kind: str, disk: Disk) -> dict[str, Source]:
    """Where "skills", "commands" or "agents" lie outside plugins, in order of precedence."""
    folders: dict[str, Source] = {}
    if disk.exists(settings.managed_dir()):
        folders[os.path.join(settings.managed_dir(), ".claude", kind)] = "managed"
    if not restrictions.plugins_only(layers, "agents" if kind == "agents" else "skills"):
        folders[os.path.join(place.config, kind)] = "user"
        for folder in project_folders(place, kind, disk):
            folders[folder] = "project"
    return folders


def _skills_with_files(
    place: Place,
    layers: Sequence[Layer],
    plugins: Sequence[Plugin],
    added_dirs: Sequence[str],
    loader: Loader,
) -> list[Skill]:
    """In order of precedence."""
    skills: list[Skill] = []
    for folder, source in _folders(place, layers, "skills", loader.disk).items():
        skills += loader.skills_in(folder, source)
    for folder, source in _folders(place, layers, "commands", loader.disk).items():
        skills += loader.commands_in(folder, source)
    for plugin in plugins:
        skills += skills_of(plugin, loader)
    if restrictions.plugins_only(layers, "skills"):
        return skills
    synced = os.path.join(place.config, "skills", SYNCED_FOLDER)
    is_sync_on = settings.effective(layers, "syncClaudeAiSkills")[0] is not False
    if is_sync_on and loader.disk.note(synced):
        account = state_section(place, "oauthAccount")  # The one that is signed in.
        folder = f"{account.get('organizationUuid')}_{account.get('accountUuid')}"
        skills += loader.synced_skills(os.path.join(synced, folder))
    for root in dict.fromkeys(map(os.path.normpath, added_dirs)):
        skills += loader.skills_in(os.path.join(root, ".claude", "skills"), "project")
        skills += loader.commands_in(os.path.join(root, ".claude", "commands"), "project")
    return skills


def _apply_switches(
    place: Place, layers: Sequence[Layer], skills: Sequence[Skill], switched_off: Container[object]
) -> None:
    overrides = settings.merged(layers, "skillOverrides")
    no_bundled = settings.effective(layers, "disableBundledSkills")[0] is True
    stub = stub_path(place)
    for skill in skills:
        if skill.source == "plugin" or skill.unlisted == "shadowed":
            continue  # Overrides have no effect on a plugin's skill.
        switch = overrides.get(skill.name)
        if skill.path == stub:
            skill.stub = is_stub(stub)
        if skill.path in switched_off:
            switch = "off"
        if skill.source == "builtin":
            skill.user_invocable = skill.name not in MODEL_ONLY_BUILTINS
            if no_bundled and skill.name not in _NOT_BUNDLED:
                switch = "user-invocable-only" if skill.name in _ALSO_COMMANDS else "off"

        if switch == "off":
            skill.unlisted, skill.user_invocable = "off", False
        elif switch == "user-invocable-only":
            skill.unlisted = "manual-only"
        elif switch == "name-only":
            skill.listed = ""


def _subagents(
    place: Place, layers: Sequence[Layer], plugins: Sequence[Plugin], disk: Disk
) -> list[Subagent]:
    """Of two with one name the later wins. Unlike with skills, a project beats the user."""
    agents = list(subagent_types.BUILTIN_SUBAGENTS)
    for plugin in plugins:
        agents += subagent_types.subagents_of(plugin, disk)
    folders = _folders(place, layers, "agents", disk)
    for source in ("user", "project", "managed"):
        for folder in reversed(folders):
            if folders[folder] == source:
                agents += subagent_types.subagents_in(folder, source, disk)
    return list({agent.name: agent for agent in agents}.values())
