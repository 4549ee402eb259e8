"""Which plugins Claude Code loads, from which folder, and why it leaves the others out."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from tss.agents.claude import plugins, restrictions, settings
from tss.agents.claude.disk import MANIFEST, Disk
from tss.agents.claude.paths import plugins_folder
from tss.agents.claude.plugins import IN_SKILLS_FOLDER, REINSTALL, Plugin
from tss.agents.claude.project import is_same_folder, repository
from tss.agents.claude.settings import Layer
from tss.common.errors import TssError
from tss.common.lightjson import as_object
from tss.frontmatter import text_of
from tss.place import Place

_NOT_MARKETPLACES = ("", IN_SKILLS_FOLDER, "inline", "builtin", "synced")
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
            if os.path.isfile(folder):  # It was added by its marketplace.json.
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


def _not_loaded(disk: Disk, subject: str, reason: object, remedy: str) -> None:
    disk.skip("plugin-not-loaded", subject, reason=str(reason), remedy=remedy)


def _among_skills(place: Place, disk: Disk) -> Iterator[Plugin]:
    """The plugins in the user's folder of skills, enabled or not."""
    held = disk.entries(os.path.join(place.config, "skills"))
    is_watched = len(held) <= MAX_WATCHED_FOR_MANIFEST
    for entry in held:
        path = entry.path + os.sep + MANIFEST
        if entry.name[0] != "." and (disk.file("", path) if is_watched else os.path.exists(path)):
            try:
                yield plugins.folder_plugin(disk, entry.path)
            except TssError as error:
                _not_loaded(disk, entry.path, error, error.remedy)


def load_plugins(
    place: Place, layers: Sequence[Layer], disk: Disk
) -> tuple[list[Plugin], list[Plugin]]:
    """The plugins that load, and those among the user's skills that are switched off."""
    switches = settings.merged(layers, "enabledPlugins")
    marketplaces = Marketplaces(place, layers, disk)
    enabled, switched_off = [], []
    for key, switch in switches.items():
        if switch is True and key.partition("@")[2] not in _NOT_MARKETPLACES:
            try:
                enabled.append(marketplaces.plugin(key))
            except TssError as error:
                _not_loaded(disk, key, error, error.remedy)
    for plugin in [] if restrictions.plugins_only(layers, "skills") else _among_skills(place, disk):
        if switches.get(plugin.key, plugin.manifest.get("defaultEnabled")) is False:
            switched_off.append(plugin)
        else:
            enabled.append(plugin)

    names = {plugin.key.partition("@")[0] for plugin in enabled}
    loaded = []
    for plugin in enabled:
        if missing := [name for name in plugin.dependencies if name not in names]:
            _not_loaded(disk, plugin.key, f"it needs `{missing[0]}`", "Install and enable that.")
        else:
            loaded.append(plugin)
    return loaded, switched_off
