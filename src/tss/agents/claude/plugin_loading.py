"""Which plugins Claude Code loads, from which folder, and why it leaves the others out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tss.agents.claude import manifest as schema
from tss.agents.claude import restrictions
from tss.agents.claude.disk import Disk
from tss.agents.claude.manifest import CATALOGUE
from tss.agents.claude.paths import plugins_folder
from tss.agents.claude.plugins import (
    IN_SKILLS_FOLDER,
    INLINE,
    REINSTALL,
    Plugin,
    catalogue_entries,
    dependencies_of,
    folder_plugin,
    listed_plugin,
    plugin_in_marketplace,
    read_json,
)
from tss.agents.claude.project import git_root, is_same_folder, main_checkout
from tss.agents.claude.settings import Layer, merged
from tss.agents.claude.skill_locations import Locations
from tss.common.errors import TssError
from tss.common.lightjson import as_object
from tss.common.problems import Problem
from tss.place import Place

_NOT_MARKETPLACES = ("", IN_SKILLS_FOLDER, INLINE, "builtin", "synced")

# Anthropic's own names, which Claude Code refuses for a local folder.
_RESERVED = (
    "agent-skills",
    "anthropic-marketplace",
    "anthropic-plugins",
    "claude-code-marketplace",
    "claude-code-plugins",
    "claude-plugins-official",
    "knowledge-work-plugins",
    "life-sciences",
)


class _Marketplaces:
    """The plugin state on disk. Each file is read once, and only if a plugin needs it."""

    def __init__(self, locations: Locations) -> None:
        self._place = locations.place
        self._layers = locations.layers
        self._seeds = locations.plugin_seeds()
        self._disk = locations.disk
        self._files: dict[str, dict[str, Any]] = {}
        self._entries: dict[str, dict[str, dict[str, Any]]] = {}

    def _file(self, path: str) -> dict[str, Any]:
        if path not in self._files:
            self._files[path] = as_object(read_json(self._disk, path))
        return self._files[path]

    def _record(self, marketplace: str) -> dict[str, Any]:
        """Where a marketplace is from and where it lies. A seed's record beats the user's."""
        for seed in self._seeds:
            record = self._file(os.path.join(seed, "known_marketplaces.json")).get(marketplace)
            folder = os.path.join(seed, "marketplaces", marketplace)
            for location in (folder, folder + ".json"):
                if record and self._disk.exists(location):
                    return {**as_object(record), "installLocation": location}
        known = self._file(os.path.join(plugins_folder(self._place), "known_marketplaces.json"))
        declared = merged(self._layers, "extraKnownMarketplaces")
        return as_object(known.get(marketplace) or declared.get(marketplace))

    def _catalogue(self, marketplace: str) -> tuple[str, str]:
        """A marketplace's catalogue file, and its folder if its plugins are read in place."""
        record = self._record(marketplace)
        source = as_object(record.get("source"))
        is_local = source.get("source") in ("directory", "file")
        location = record.get("installLocation", source.get("path") if is_local else None)
        if not isinstance(location, str):
            raise TssError(f"the marketplace `{marketplace}` is not known", remedy=REINSTALL)
        _require_allowed(self._layers, source)
        location = os.path.normpath(os.path.join(self._place.cwd, location))
        if is_local and marketplace.lower() in _RESERVED:
            raise TssError(
                f"the name `{marketplace}` is reserved", remedy="Rename the marketplace."
            )
        if os.path.isfile(location):
            catalogue, folder = location, os.path.dirname(os.path.dirname(location))
        else:
            catalogue, folder = os.path.join(location, CATALOGUE), location
        return catalogue, folder if is_local else ""

    def _entry(self, name: str, path: str) -> dict[str, Any]:
        if path not in self._entries:
            self._entries[path] = catalogue_entries(self._disk, path)
        entry = self._entries[path].get(name)
        if entry is None:
            raise TssError(f"{path} does not list it", remedy=REINSTALL)
        return entry

    def _is_here(self, project: object) -> bool:
        """Whether an install for `project` applies: the same folder, or the same repository."""

        def repository(folder: str) -> str:
            return main_checkout(git_root(folder, self._disk), self._disk) or folder

        if not isinstance(project, str) or "\0" in project:
            return False
        return is_same_folder(repository(project), repository(self._place.cwd))

    def keys_installed(self) -> list[str]:
        return list(self._installs())

    def _installs(self) -> dict[str, Any]:
        state = self._file(os.path.join(plugins_folder(self._place), "installed_plugins.json"))
        return as_object(state.get("plugins"))

    def _installed(self, key: str, entry: dict[str, Any]) -> str:
        """The folder of the copy that loads: the user's own, else one in a seed."""
        versions = []
        for record in map(as_object, schema.as_list(self._installs().get(key))):
            everywhere = record.get("scope", "user") in ("user", "managed")
            if everywhere or self._is_here(record.get("projectPath")):
                path = record.get("installPath")
                if isinstance(path, str) and self._disk.exists(path):
                    return path
                versions.append(record.get("version"))
        name, _, marketplace = key.partition("@")
        for seed in self._seeds:
            entries = self._disk.entries(os.path.join(seed, "cache", marketplace, name))
            wanted = [copy for copy in entries if copy.name in (*versions, entry.get("version"))]
            if wanted or len(entries) == 1:
                return (wanted or entries)[0].path
        raise TssError("no copy of it is installed for this project", remedy=REINSTALL)

    def plugin(self, key: str) -> Plugin:
        name, _, marketplace = key.partition("@")
        catalogue, in_place = self._catalogue(marketplace)
        entry = self._entry(name, catalogue)
        if fault := schema.entry_fault(entry):
            if in_place:
                raise TssError(f"in {catalogue}, {fault}", remedy="Fix its entry in that file.")
            entry = {"name": name}  # What is already installed loads without its entry.
        if in_place and isinstance(entry["source"], str):
            return plugin_in_marketplace(self._disk, key, entry, in_place)
        root = os.path.normpath(self._installed(key, entry))
        return listed_plugin(self._disk, key, entry, root, boundary=root)


def _missing_dependency(plugin: Plugin, loaded: Sequence[Plugin]) -> str:
    marketplace = plugin.key.partition("@")[2]
    for key in dependencies_of(plugin):
        name, _, other = key.partition("@")
        if marketplace in (IN_SKILLS_FOLDER, INLINE) and other == marketplace:
            if not any(one.key.partition("@")[0] == name for one in loaded):
                return name
        elif not any(one.key in (key, f"{name}@{INLINE}") for one in loaded):
            return key
    return ""


def _require_allowed(layers: Sequence[Layer], source: dict[str, Any]) -> None:
    if ban := restrictions.marketplace_ban(layers, source):
        raise TssError(
            f"`{ban.key}` in {ban.layer.path} shuts its source out",
            remedy="Ask your administrator.",
        )


def _is_enabled(plugin: Plugin, enabled: Mapping[str, object]) -> bool:
    """A plugin of no marketplace is on until a setting or its manifest says otherwise."""
    return enabled.get(plugin.key, plugin.manifest.get("defaultEnabled") is not False) is True


def _not_loaded(subject: str, error: TssError) -> Problem:
    return Problem("plugin-not-loaded", subject, {"reason": str(error), "remedy": error.remedy})


def _inline_plugins(
    locations: Locations, enabled: Mapping[str, object], skipped: list[Problem]
) -> list[Plugin]:
    managed = [layer for layer in locations.layers if layer.scope == "managed"]
    decided_by_policy = {key.partition("@")[0] for key in merged(managed, "enabledPlugins")}
    plugins = []
    for root in locations.plugins_for_this_run():
        try:
            plugin = folder_plugin(locations.disk, root, INLINE)
        except TssError as error:
            skipped.append(_not_loaded(root, error))
            continue
        if _is_enabled(plugin, enabled) and plugin.name not in decided_by_policy:
            plugins.append(plugin)
    return plugins


def _marketplace_plugins(
    locations: Locations, keys: Iterable[str], skipped: list[Problem]
) -> list[Plugin]:
    marketplaces = _Marketplaces(locations)
    plugins = []
    for key in keys:
        if key.partition("@")[2] not in _NOT_MARKETPLACES:
            try:
                plugins.append(marketplaces.plugin(key))
            except TssError as error:
                skipped.append(_not_loaded(key, error))
    return plugins


def _plugins_among_skills(
    locations: Locations, enabled: Mapping[str, object], taken: set[str], skipped: list[Problem]
) -> list[Plugin]:
    """`taken` are the names of the other plugins. One that is switched off still holds its name."""
    switched_off = (key.partition("@") for key, value in enabled.items() if value is False)
    taken = taken | {name for name, _, origin in switched_off if origin != IN_SKILLS_FOLDER}
    plugins = []
    for root in locations.plugins_among_skills:
        try:
            _require_allowed(locations.layers, {"source": IN_SKILLS_FOLDER})
            plugin = folder_plugin(locations.disk, root, IN_SKILLS_FOLDER)
            if plugin.name in taken:
                problem = f"another plugin is named `{plugin.name}`"
                raise TssError(problem, remedy="Rename one of them.")
        except TssError as error:
            skipped.append(_not_loaded(root, error))
            continue
        taken.add(plugin.name)
        if _is_enabled(plugin, enabled):
            plugins.append(plugin)
    return plugins


def load_plugins(
    locations: Locations, enabled: Mapping[str, object], skipped: list[Problem]
) -> list[Plugin]:
    """The plugins that load, in order of precedence. `enabled` is `enabledPlugins`."""
    if locations.safe_mode:
        return []
    plugins = _inline_plugins(locations, enabled, skipped)
    replaced = {plugin.name for plugin in plugins}
    keys = [k for k, on in enabled.items() if on is True and k.partition("@")[0] not in replaced]
    plugins += _marketplace_plugins(locations, keys, skipped)
    plugins += _plugins_among_skills(locations, enabled, {p.name for p in plugins}, skipped)

    while lacking := [plugin for plugin in plugins if _missing_dependency(plugin, plugins)]:
        for plugin in lacking:
            problem = f"it needs `{_missing_dependency(plugin, plugins)}`"
            error = TssError(problem, remedy="Install and enable that too.")
            skipped.append(_not_loaded(plugin.key, error))
        plugins = [plugin for plugin in plugins if plugin not in lacking]
    return plugins


def disabled_plugins(place: Place) -> list[Plugin]:
    """The plugins of marketplaces that are installed or named in settings, and not enabled here."""
    locations = Locations(place, Disk())
    switches = merged(locations.layers, "enabledPlugins")
    try:
        installed = _Marketplaces(locations).keys_installed()
    except TssError:
        installed = []
    keys = [key for key in dict.fromkeys([*installed, *switches]) if switches.get(key) is not True]
    return _marketplace_plugins(locations, keys, [])
