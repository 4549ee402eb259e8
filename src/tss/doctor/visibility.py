"""Why Claude can or cannot see one skill."""

from __future__ import annotations

import os
from collections.abc import Iterator

from tss.agents.claude.access import is_twin
from tss.agents.claude.disk import Disk, entries
from tss.agents.claude.plugin_loading import disabled_plugins
from tss.agents.claude.plugins import folder_switch
from tss.agents.claude.restrictions import skill_rules, skill_tool_rules
from tss.agents.claude.settings import Layer, effective, merged, read_layers
from tss.agents.claude.skill_locations import files_named, project_files_named
from tss.doctor.codes import Finding, finding
from tss.place import Place
from tss.skill import Skill
from tss.store.preferences import Preferences

# How far `tss doctor NAME` looks below the working folder.
MAX_SEARCHED_FOLDERS = 5000
_UNSEARCHED = ("node_modules", "__pycache__", "venv", "target")


def obstacles(place: Place, skill: Skill, preferences: Preferences) -> list[Finding]:
    """What keeps a skill that Claude Code has found from being offered. Usually it is meant."""
    layers, file = read_layers(place), skill.path or skill.name
    found = []
    if skill.unlisted == "manual-only" and skill.facts and skill.facts["manual_only"]:
        found.append(finding("manual-only", file))
    elif skill.unlisted in ("manual-only", "off"):
        found.append(_hiding_setting(place, layers, skill))
    elif skill.unlisted == "shadowed":
        key = "shadowed/same-file" if is_twin(skill) else "shadowed"
        found.append(finding(key, file, winner=place.short(skill.shadowed_by) or "A built-in"))
    elif skill.unlisted == "conditional":
        found.append(finding("conditional", file))
    elif skill.unlisted == "no-description":
        found.append(finding("no-description", file, effect="leaves it out of its listing"))
    if skill.denied:
        found += _denials(place, layers, skill, preferences)
    if skill.offered and not skill.path and not preferences.listing:
        found.append(finding("needs-listing", file))
    return found


def _hiding_setting(place: Place, layers: list[Layer], skill: Skill) -> Finding:
    code = "manual-only" if skill.unlisted == "manual-only" else "switched-off"
    if merged(layers, "skillOverrides").get(skill.name) in ("off", "user-invocable-only"):
        key, layer = f"{code}/override", _overriding(layers, skill.name)
    elif skill.path:
        key, layer = "switched-off/plugin", _disabling_plugin(layers, os.path.dirname(skill.path))
    else:
        key, layer = f"{code}/bundled", effective(layers, "disableBundledSkills")[1]
    path = layer.path if layer else place.settings
    return finding(key, path, file=place.short(path))


def _overriding(layers: list[Layer], name: str) -> Layer | None:
    return next((one for one in reversed(layers) if name in merged([one], "skillOverrides")), None)


def _disabling_plugin(layers: list[Layer], folder: str) -> Layer | None:
    key = folder_switch(Disk(), folder)
    off = (one for one in reversed(layers) if merged([one], "enabledPlugins").get(key) is False)
    return next(off, None)


def _denials(
    place: Place, layers: list[Layer], skill: Skill, preferences: Preferences
) -> list[Finding]:
    rules = skill_rules(layers, "deny", skill)
    rules += skill_tool_rules(layers, own_deny_rule=not preferences.listing)
    found = [
        finding("denied", rule.layer.path, rule=rule.text, file=place.short(rule.layer.path))
        for rule in rules
    ]
    return found or [finding("denied/no-rule", skill.path or skill.name)]


def out_of_reach(place: Place, name: str) -> list[Finding]:
    """Skills of this bare name that exist, but where the host does not look from here."""
    return [*_in_disabled_plugins(place, name), *_below_here(place, name)]


def _in_disabled_plugins(place: Place, name: str) -> Iterator[Finding]:
    for plugin in disabled_plugins(place):
        for path in files_named(plugin.root, name):
            yield finding("plugin-disabled", path, plugin=plugin.key)


def _below_here(place: Place, name: str) -> Iterator[Finding]:
    folders = [place.cwd]
    for folder in folders:
        if folder != place.cwd:
            for path in project_files_named(folder, name):
                yield finding("other-folder", path, folder=place.short(folder))
        if len(folders) < MAX_SEARCHED_FOLDERS:
            folders += [
                entry.path
                for entry in entries(folder)
                if entry.name[0] != "."
                and entry.name not in _UNSEARCHED
                and entry.is_dir(follow_symlinks=False)
            ]
