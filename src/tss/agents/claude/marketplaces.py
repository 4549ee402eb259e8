"""Which plugins Claude Code loads, from which folder, and why it leaves the others out."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from tss.agents.claude import plugins, restrictions, settings, state_file
from tss.agents.claude.disk import Disk
from tss.agents.claude.paths import plugins_folder
from tss.agents.claude.plugins import IN_SKILLS_FOLDER, INLINE, MANIFEST, REINSTALL, Plugin
from tss.agents.claude.project import is_same_folder, repository
from tss.agents.claude.settings import Layer
from tss.common.errors import TssError
from tss.common.lightjson import as_object
from tss.frontmatter import text_of
from tss.place import Place

_NOT_MARKETPLACES = ("", IN_SKILLS_FOLDER, INLINE, "builtin", "synced")
# Watching for a manifest in each skill's folder doubles the `stat`s of every search.
MAX_WATCHED_FOR_MANIFEST = 500


class Marketplace(NamedTuple):
    source: dict[str, Any]  # Where it came from, in the form that policies name.
    folder: str
    entries: dict[str, dict[str, Any]]

    @property
    def is_local(self) -> bool:
        return self.source.get("source") in ("directory", "file")


class Marketplaces:
    """The plugin state on disk. Each file is read once, and a bad one raises TssError."""

    def __init__(self, place: Place, layers: Sequence[Layer], disk: Disk) -> None:
        self._place = place
        self._layers = layers
        self._disk = disk
        self._opened: dict[str, Marketplace] = {}

    @cached_property
    def known(self) -> dict[str, Any]:
        added = self._state("known_marketplaces.json")
        return {**settings.merged(self._layers, "extraKnownMarketplaces"), **added}

    @cached_property
    def _installs(self) -> dict[str, Any]:
        return as_object(self._state("installed_plugins.json").get("plugins"))

    def _state(self, name: str) -> dict[str, Any]:
        return self._disk.json(os.path.join(plugins_folder(self._place), name))

    def named(self, name: str) -> Marketplace:
        if name not in self._opened:
            record = as_object(self.known.get(name))
            source = as_object(record.get("source"))
            location = text_of(record.get("installLocation")) or text_of(source.get("path"))
            if not location:
                raise TssError(f"the marketplace `{name}` is not known", remedy=REINSTALL)
            folder = os.path.normpath(os.path.join(self._place.cwd, location))
            catalogue = os.path.join(folder, plugins.CATALOGUE)
            if os.path.isfile(folder):
                catalogue, folder = folder, os.path.dirname(os.path.dirname(folder))
            entries = plugins.catalogue_entries(self._disk, catalogue)
            self._opened[name] = Marketplace(source, folder, entries)
        return self._opened[name]

    def every_key(self) -> Iterator[str]:
        """Of each plugin in the marketplaces that can be read."""
        with suppress(TssError):
            for origin in self.known:
                with suppress(TssError):
                    yield from (f"{name}@{origin}" for name in self.named(origin).entries)

    def installed_copy(self, key: str) -> str:
        """The folder of the first install that applies to this project, or ""."""
        records = self._installs.get(key)
        for record in map(as_object, records if isinstance(records, list) else [records]):
            path = text_of(record.get("installPath"))
            everywhere = record.get("scope", "user") in ("user", "managed")
            if (everywhere or self._is_here(record)) and path and self._disk.exists(path):
                return os.path.normpath(path)
        return ""

    def _is_here(self, record: dict[str, Any]) -> bool:
        project = text_of(record.get("projectPath"))
        here = repository(self._place.cwd, self._disk)
        return bool(project) and is_same_folder(repository(project, self._disk), here)

    def plugin(self, key: str) -> Plugin:
        """A local marketplace is read in place, and any other from the installed copy."""
        name, _, origin = key.partition("@")
        marketplace = self.named(origin)
        entry = marketplace.entries.get(name)
        if entry is None:
            raise TssError(f"the marketplace `{origin}` does not list it", remedy=REINSTALL)
        if marketplace.is_local and isinstance(entry.get("source"), str):
            return plugins.plugin_in_marketplace(self._disk, key, entry, marketplace.folder)
        root = self.installed_copy(key)
        if not root:
            raise TssError("no copy of it is installed for this project", remedy=REINSTALL)
        return plugins.listed_plugin(self._disk, key, entry, root, boundary=root)


def _not_loaded(disk: Disk, subject: str, error: TssError) -> None:
    disk.skip("plugin-not-loaded", subject, reason=str(error), remedy=error.remedy)


def _require_allowed(layers: Sequence[Layer], source: dict[str, Any]) -> None:
    if ban := restrictions.marketplace_ban(layers, source):
        problem = f"`{ban.key}` in {ban.layer.path} shuts its source out"
        raise TssError(problem, remedy="Ask your administrator.")


def _from_marketplaces(place: Place, layers: Sequence[Layer], disk: Disk) -> list[Plugin]:
    marketplaces = Marketplaces(place, layers, disk)
    found = []
    for key, is_enabled in settings.merged(layers, "enabledPlugins").items():
        origin = key.partition("@")[2]
        if is_enabled is True and origin not in _NOT_MARKETPLACES:
            try:
                _require_allowed(layers, marketplaces.named(origin).source)
                found.append(marketplaces.plugin(key))
            except TssError as error:
                _not_loaded(disk, key, error)
    return found


def _with_manifest(parent: str, disk: Disk) -> list[str]:
    folders = [entry.path for entry in disk.entries(parent) if not entry.name.startswith(".")]
    tail = os.sep + MANIFEST
    if len(folders) <= MAX_WATCHED_FOR_MANIFEST:
        return [folder for folder in folders if disk.file("", folder + tail)]
    return [folder for folder in folders if os.access(folder + tail, os.F_OK)]


def _from_folders(place: Place, layers: Sequence[Layer], disk: Disk) -> list[Plugin]:
    """The plugins of no marketplace, enabled or not. A project's need the user's trust."""
    given = settings.variable(place, layers, "CLAUDE_CODE_PLUGIN_DIRS").split(os.pathsep)
    origins = {os.path.normpath(root): INLINE for root in given if os.path.isabs(root)}
    if not restrictions.plugins_only(layers, "skills"):
        roots = _with_manifest(os.path.join(place.config, "skills"), disk)
        in_project = _with_manifest(os.path.join(place.cwd, ".claude", "skills"), disk)
        if in_project and state_file.is_trusted(place, repository(place.cwd, disk)):
            roots += in_project
        origins.update(dict.fromkeys(roots, IN_SKILLS_FOLDER))
    found = []
    for root, origin in origins.items():
        try:
            if origin == IN_SKILLS_FOLDER:
                _require_allowed(layers, {"source": origin})
            found.append(plugins.folder_plugin(disk, root, origin))
        except TssError as error:
            _not_loaded(disk, root, error)
    return found


def _without_unmet_dependencies(found: list[Plugin], disk: Disk) -> list[Plugin]:
    names = {plugin.key.partition("@")[0] for plugin in found}
    kept = []
    for plugin in found:
        if missing := [key for key in plugin.dependencies if key.partition("@")[0] not in names]:
            error = TssError(f"it needs `{missing[0]}`", remedy="Install and enable that too.")
            _not_loaded(disk, plugin.key, error)
        else:
            kept.append(plugin)
    return kept if len(kept) == len(found) else _without_unmet_dependencies(kept, disk)


def load_plugins(
    place: Place, layers: Sequence[Layer], disk: Disk
) -> tuple[list[Plugin], list[Plugin]]:
    """The plugins that load, and those of no marketplace that are switched off."""
    switches = settings.merged(layers, "enabledPlugins")
    loaded, switched_off = _from_marketplaces(place, layers, disk), []
    for plugin in _from_folders(place, layers, disk):
        if switches.get(plugin.key, plugin.manifest.get("defaultEnabled")) is False:
            switched_off.append(plugin)
        elif plugin.key.endswith("@" + INLINE):  # It replaces an installed plugin of its name.
            loaded = [plugin, *(other for other in loaded if other.name != plugin.name)]
        elif all(other.name != plugin.name for other in loaded):
            loaded.append(plugin)
        else:
            problem = f"another plugin is named `{plugin.name}`"
            _not_loaded(disk, plugin.root, TssError(problem, remedy="Rename one of them."))
    return _without_unmet_dependencies(loaded, disk), switched_off
