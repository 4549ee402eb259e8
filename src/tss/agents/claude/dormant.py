"""Skills that are on this machine and not live, each with what would make it so."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from copy import copy

from tss.agents.claude import plugins, restrictions, switches
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import Disk
from tss.agents.claude.loader import Loader, Reader, read_afresh
from tss.agents.claude.marketplaces import Marketplaces
from tss.agents.claude.plugins import Plugin
from tss.agents.claude.project import project_folders
from tss.agents.claude.settings import deciding_layer, merged
from tss.common.errors import TssError
from tss.place import Place
from tss.skill import Skill, Source

# Where other agents read skills, from the home folder and from a project's.
_OTHERS_IN_HOME = [".agents", ".codex", ".cursor", ".gemini", os.path.join(".config", "opencode")]
_OTHERS_IN_PROJECT = [".agents", ".codex", ".cursor", ".gemini", ".github", ".opencode"]


def dormant_skills(place: Place, discovery: Discovery, read: Reader = read_afresh) -> list[Skill]:
    """Each has a `state` and a `how`. One that a rule or a policy forbids is `denied` instead."""
    loader = Loader(Disk(discovery.watch), read, place.home)
    unloaded = [*_in_plugins(place, discovery, loader), *_in_folders(place, discovery, loader)]
    restrictions.mark_denied(discovery.layers, unloaded, everything=bool(discovery.skills_off))

    # A copy of a skill that is already known adds nothing.
    seen = {(skill.name, skill.description) for skill in discovery.skills}
    dormant = list(_hidden(place, discovery))
    for skill in unloaded:
        if skill.unlisted != "shadowed" and (skill.name, skill.description) not in seen:
            seen.add((skill.name, skill.description))
            dormant.append(skill)
    for skill in dormant:
        if skill.denied or not skill.how.isprintable():
            skill.how = ""
    return dormant


def _hidden(place: Place, discovery: Discovery) -> Iterator[Skill]:
    """Those that Claude Code has found, and keeps from the model."""
    for found in discovery.skills:
        if found.offered or found.stub or found.unlisted == "shadowed":
            continue
        skill = copy(found)
        skill.state = skill.unlisted or "denied"
        layer = deciding_layer(discovery.layers, "skillOverrides", skill.name)
        if plugin := discovery.switched_off.get(skill.path or ""):
            _as_part_of(plugin, skill, discovery, is_installed=True)
        elif _is_off_by_policy(skill, discovery):
            skill.denied = True
        elif layer and skill.state == "off":
            skill.how = switches.override_on_command(place, skill, layer)
        elif skill.person_can_run:
            skill.how = f"/{skill.name}"
        yield skill


def _is_off_by_policy(skill: Skill, discovery: Discovery) -> bool:
    managed = [layer for layer in discovery.layers if layer.scope == "managed"]
    return skill.source != "plugin" and merged(managed, "skillOverrides").get(skill.name) == "off"


def _as_part_of(plugin: Plugin, skill: Skill, discovery: Discovery, *, is_installed: bool) -> None:
    how = switches.plugin_on_command(plugin, discovery.layers, is_installed=is_installed)
    skill.state = "plugin-disabled" if is_installed else "not-installed"
    skill.how = how or ""
    skill.denied |= how is None


def _in_plugins(place: Place, discovery: Discovery, loader: Loader) -> Iterator[Skill]:
    for plugin in discovery.switched_off.values():
        for skill in plugins.skills_of(plugin, loader):
            _as_part_of(plugin, skill, discovery, is_installed=True)
            yield skill
    marketplaces = Marketplaces(place, discovery.layers, loader.disk)
    loaded = {plugin.key for plugin in discovery.plugins}
    for key in marketplaces.every_key():
        if key not in loaded:
            with suppress(TssError):  # A broken plugin is left for `tss doctor`.
                yield from _in_marketplace(key, marketplaces, discovery, loader)


def _in_marketplace(
    key: str, marketplaces: Marketplaces, discovery: Discovery, loader: Loader
) -> Iterator[Skill]:
    name, _, origin = key.partition("@")
    marketplace = marketplaces.named(origin)
    entry = marketplace.entries[name]
    switch = merged(discovery.layers, "enabledPlugins").get(key)
    # A local marketplace's plugin needs no copy: its switch is all that there is of an install.
    is_installed = bool(marketplaces.installed_copy(key)) or (
        marketplace.is_local and switch is not None
    )
    if is_installed and switch is not True:
        plugin = marketplaces.plugin(key)
    elif not is_installed and isinstance(entry.get("source"), str):
        plugin = plugins.plugin_in_marketplace(loader.disk, key, entry, marketplace.folder)
    else:
        return  # It is enabled and fails to load, or its files are not on this machine.
    is_banned = restrictions.may_be_banned(discovery.layers, marketplace.source)
    for skill in plugins.skills_of(plugin, loader):
        skill.denied = is_banned
        _as_part_of(plugin, skill, discovery, is_installed=is_installed)
        yield skill


def _in_folders(place: Place, discovery: Discovery, loader: Loader) -> Iterator[Skill]:
    """Skills in folders that Claude Code does not read."""
    is_locked = bool(restrictions.plugins_only(discovery.layers, "skills"))
    configs: dict[str, Source] = {place.config: "user"}
    for folder in project_folders(place, "skills", loader.disk):
        configs[os.path.dirname(folder)] = "project"
    known = {skill.name: skill.description for skill in discovery.skills}
    loaded = {skill.stamp for skill in discovery.skills}
    for config, source in configs.items():
        for state, skill in _around(place, config, source, loader):
            # A link that may lead to a private file, or a file that is linked in already.
            if skill.path is None or skill.stamp in loaded:
                continue
            # Before it may be renamed, which must not get it past a rule.
            restrictions.mark_denied(discovery.layers, [skill], everything=is_locked)
            skill.denied |= _is_off_by_policy(skill, discovery)
            if known.get(skill.name, skill.description) != skill.description:
                skill.name += "-2"  # Its own name is taken.
            skill.state = state
            skill.how = switches.bring_in_command(place, skill, config)
            yield skill


def _around(
    place: Place, config: str, source: Source, loader: Loader
) -> Iterator[tuple[str, Skill]]:
    """The unread skills that belong with one `.claude` folder, each with its state."""
    disk, skills_folder = loader.disk, os.path.join(config, "skills")
    states = {skills_folder + "-off": "put-away", os.path.join(skills_folder, ".trash"): "trashed"}
    base, others = place.home, _OTHERS_IN_HOME
    if source == "project":
        base, others = os.path.dirname(config), _OTHERS_IN_PROJECT
    states.update((os.path.join(base, other, "skills"), "other-folder") for other in others)
    states.update((path, "category-folder") for path in disk.categories(skills_folder))
    for folder, state in states.items():
        # Last first: the trash has one folder for each sweep, named by its time.
        files = disk.skill_files_below(folder)[::-1]
        yield from ((state, skill) for skill in loader.skills(files, source, folder))
    with suppress(TssError):  # It is a link to a huge tree.
        for command in loader.commands_in(os.path.join(config, "commands-off"), source):
            yield "put-away", command
