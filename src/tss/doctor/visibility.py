"""Why Claude can or cannot see one skill."""

from __future__ import annotations

import os
from collections.abc import Iterator
from copy import copy

from tss.doctor.codes import Finding
from tss.host.access import is_twin
from tss.host.disk import Disk, entries
from tss.host.place import Place
from tss.host.plugins import folder_switch, load_plugins
from tss.host.rules import apply_deny_rules
from tss.host.settings import Layer, effective, merged, read_layers
from tss.skill import Skill
from tss.store.preferences import Preferences

# How far `tss doctor NAME` looks below the working folder.
MAX_SEARCHED_FOLDERS = 5000
_UNSEARCHED = ("node_modules", "__pycache__", "venv", "target")


def obstacles(place: Place, skill: Skill, preferences: Preferences) -> list[Finding]:
    """What keeps a skill that the host has found from being offered. Usually it is meant."""
    layers, file = read_layers(place), skill.path or skill.name
    found = []

    def add(code: str, subject: str, message: str, remedy: str) -> None:
        found.append(Finding("warning", code, subject, message, remedy))

    if skill.unlisted == "manual-only" and skill.facts and skill.facts["manual_only"]:
        message = "Its frontmatter has `disable-model-invocation`, which hides it from Claude."
        add("manual-only", file, message, "Remove that line to let Claude use it.")
    elif skill.unlisted in ("manual-only", "off"):
        layer = _overriding(layers, skill.name)
        if layer and layer.values["skillOverrides"][skill.name] in ("off", "user-invocable-only"):
            setting = f"`skillOverrides` sets it to `{layer.values['skillOverrides'][skill.name]}`"
        elif skill.path:
            layer = _disabling_plugin(layers, os.path.dirname(skill.path))
            setting = "`enabledPlugins` turns off the plugin that its folder holds"
        else:
            layer = effective(layers, "disableBundledSkills")[1]
            setting = "`disableBundledSkills` turns it off"
        path = layer.path if layer else place.settings
        code = "manual-only" if skill.unlisted == "manual-only" else "switched-off"
        add(code, path, f"{setting} in {place.short(path)}.", "Remove that setting.")
    elif skill.unlisted == "shadowed":
        winner = place.short(skill.shadowed_by) or "A built-in"
        if is_twin(skill):
            message = f"It is the same file as {winner}, and is listed under that name alone."
            add("shadowed", file, message, "Use that name, or remove one of the two paths.")
        else:
            add("shadowed", file, f"{winner} has the same name, and wins.", "Rename one of them.")
    elif skill.unlisted == "conditional":
        message = "It has `paths`: Claude Code loads it only once Claude reads a matching file."
        add("conditional", file, message, "Remove `paths` to have it in every conversation.")
    elif skill.unlisted == "no-description":
        message = "Claude Code leaves a plugin's skill out of the listing if it has no description."
        add("no-description", file, message, "Add a `description` to its frontmatter.")
    if skill.denied:
        path = next((layer.path for layer in layers if _denies(layer, skill)), place.settings)
        message = f"A `Skill(...)` deny rule in {place.short(path)} refuses it to Claude."
        add("denied", path, message, "Remove that rule from `permissions.deny`.")
    if skill.offered and not skill.path and not preferences.listing:
        message = "It has no file, and under --no-listing Claude can only read a skill's file."
        add("needs-listing", file, message, "Type its name, or run `tss install --listing`.")
    return found


def _overriding(layers: list[Layer], name: str) -> Layer | None:
    return next((one for one in reversed(layers) if name in merged([one], "skillOverrides")), None)


def _disabling_plugin(layers: list[Layer], folder: str) -> Layer | None:
    key = folder_switch(Disk(), folder)
    off = (one for one in reversed(layers) if merged([one], "enabledPlugins").get(key) is False)
    return next(off, None)


def _denies(layer: Layer, skill: Skill) -> bool:
    probe = copy(skill)
    probe.denied = False
    apply_deny_rules([probe], [layer])
    return probe.denied


def out_of_reach(place: Place, name: str) -> list[Finding]:
    """Skills of this bare name that exist, but where the host does not look from here."""
    return [*_in_disabled_plugins(place, name), *_below_here(place, name)]


def _files_named(root: str, name: str) -> list[str]:
    paths = (os.path.join("skills", name, "SKILL.md"), os.path.join("commands", name + ".md"))
    return [os.path.join(root, path) for path in paths if os.path.isfile(os.path.join(root, path))]


def _in_disabled_plugins(place: Place, name: str) -> Iterator[Finding]:
    layers, disk = read_layers(place), Disk()
    switches = merged(layers, "enabledPlugins")
    try:
        installed = list(
            disk.json(os.path.join(place.plugins, "installed_plugins.json"))["plugins"]
        )
    except (ValueError, TypeError, KeyError):
        installed = []
    everything = dict.fromkeys([*map(str, installed), *switches], True)
    for plugin in load_plugins(place, layers, everything, [], disk, []):
        if switches.get(plugin.key) is not True:
            for path in _files_named(plugin.root, name):
                message = f"It belongs to the plugin `{plugin.key}`, which is not enabled here."
                remedy = f"Run `claude plugin enable {plugin.key}`."
                yield Finding("warning", "plugin-disabled", path, message, remedy)


def _below_here(place: Place, name: str) -> Iterator[Finding]:
    folders = [place.cwd]
    for folder in folders:
        for path in _files_named(os.path.join(folder, ".claude"), name) * (folder != place.cwd):
            yield Finding(
                "warning",
                "other-folder",
                path,
                "It lies below the working folder, so Claude Code does not load it at the start.",
                f"Start Claude Code in {place.short(folder)}, or move the skill up.",
            )
        if len(folders) < MAX_SEARCHED_FOLDERS:
            folders += [
                entry.path
                for entry in entries(folder)
                if entry.name[0] != "."
                and entry.name not in _UNSEARCHED
                and entry.is_dir(follow_symlinks=False)
            ]
