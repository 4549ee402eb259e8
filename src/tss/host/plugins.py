"""Which plugins the host loads, from which folder, and why it leaves the others out."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tss.common.errors import TssError
from tss.common.lightjson import as_object
from tss.host import manifest as schema
from tss.host.disk import Disk, is_inside
from tss.host.place import Place
from tss.host.problems import Problem
from tss.host.project import git_root, main_checkout
from tss.host.settings import Layer, merged

MANIFEST = os.path.join(".claude-plugin", "plugin.json")
CATALOGUE = os.path.join(".claude-plugin", "marketplace.json")
IN_SKILLS_FOLDER = "skills-dir"  # The marketplace of a plugin that lies among the user's skills.

# Anthropic's own names, which the host refuses for a local folder.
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
_REINSTALL = "Install it again with `/plugin`, or remove it from `enabledPlugins`."


@dataclass
class Plugin:
    key: str  # `name@marketplace`, as in `enabledPlugins`.
    name: str  # The prefix of its skills.
    root: str
    boundary: str  # A link to a skill may lead anywhere inside this folder.
    manifest: dict[str, Any]  # The entry stands in for a missing plugin.json.
    entry: dict[str, Any] = field(default_factory=dict)


def _rooted(entry: dict[str, Any], base: object) -> dict[str, Any]:
    """A bare name as `source` is a folder under the catalogue's `pluginRoot`."""
    source = entry.get("source")
    if isinstance(base, str) and isinstance(source, str) and source != "." and "/" not in source:
        return {**entry, "source": f"./{base}/{source}"}
    return entry


def _read(disk: Disk, path: str) -> Any:
    try:
        return disk.json(path)
    except ValueError as error:
        raise TssError(f"{path} cannot be read as JSON: {error}", remedy="Fix that file.") from None


def _manifest(disk: Disk, root: str) -> dict[str, Any] | None:
    path = os.path.join(root, MANIFEST)
    if not disk.note(path):
        return None
    manifest: dict[str, Any] = _read(disk, path)
    if fault := schema.manifest_fault(manifest):
        raise TssError(f"in {path}, {fault}", remedy="Fix that file, or tell the plugin's author.")
    return manifest


def folder_switch(disk: Disk, root: str) -> str:
    """The key that turns a user skill's folder off. It works even if the manifest is refused."""
    try:
        name = as_object(disk.json(os.path.join(root, MANIFEST))).get("name")
    except ValueError:
        name = None
    if not name or not isinstance(name, str):
        name = os.path.basename(root)
    return f"{name}@{IN_SKILLS_FOLDER}"


class _Marketplaces:
    """The plugin state on disk. Each file is read once, and only if a plugin needs it."""

    def __init__(self, place: Place, layers: Sequence[Layer], disk: Disk) -> None:
        self._place = place
        self._declared = merged(layers, "extraKnownMarketplaces")
        self._disk = disk
        self._files: dict[str, dict[str, Any]] = {}
        self._entries: dict[str, dict[str, Any]] = {}

    def _file(self, path: str) -> dict[str, Any]:
        if path not in self._files:
            self._files[path] = as_object(_read(self._disk, path))
        return self._files[path]

    def _catalogue(self, shop: str) -> tuple[str, str]:
        """A marketplace's catalogue file, and its folder if its plugins are read in place."""
        known = self._file(os.path.join(self._place.plugins, "known_marketplaces.json"))
        record = as_object(known.get(shop) or self._declared.get(shop))
        source = as_object(record.get("source"))
        is_local = source.get("source") in ("directory", "file")
        location = record.get("installLocation", source.get("path") if is_local else None)
        if not isinstance(location, str):
            raise TssError(f"the marketplace `{shop}` is not known", remedy=_REINSTALL)
        location = os.path.normpath(os.path.join(self._place.cwd, location))
        if is_local and shop.lower() in _RESERVED:
            raise TssError(f"the name `{shop}` is reserved", remedy="Rename the marketplace.")
        if os.path.isfile(location):
            return location, os.path.dirname(os.path.dirname(location)) if is_local else ""
        return os.path.join(location, CATALOGUE), location if is_local else ""

    def _entry(self, name: str, path: str) -> dict[str, Any]:
        if path not in self._entries:
            catalogue = self._file(path)
            if not self._disk.note(path):
                raise TssError(f"its marketplace's {path} is gone", remedy=_REINSTALL)
            if fault := schema.catalogue_fault(catalogue):
                raise TssError(f"in {path}, {fault}", remedy="Fix that file.")
            base = as_object(catalogue.get("metadata")).get("pluginRoot")
            listed = (_rooted(as_object(entry), base) for entry in reversed(catalogue["plugins"]))
            self._entries[path] = {str(entry.get("name")): entry for entry in listed}
        entry: dict[str, Any] | None = self._entries[path].get(name)
        if entry is None:
            raise TssError(f"{path} does not list it", remedy=_REINSTALL)
        return entry

    def _is_here(self, project: object) -> bool:
        """Whether an install for `project` applies: the same folder, or the same repository."""

        def repository(folder: str) -> str:
            return main_checkout(git_root(folder, self._disk), self._disk) or folder

        if not isinstance(project, str) or "\0" in project:
            return False
        return project == self._place.cwd or repository(project) == repository(self._place.cwd)

    def _installed(self, key: str) -> str:
        state = self._file(os.path.join(self._place.plugins, "installed_plugins.json"))
        for record in map(as_object, schema.as_list(as_object(state.get("plugins")).get(key))):
            everywhere = record.get("scope", "user") in ("user", "managed")
            path = record.get("installPath")
            applies = everywhere or self._is_here(record.get("projectPath"))
            if applies and isinstance(path, str) and self._disk.exists(path):
                return path
        raise TssError("no copy of it is installed for this project", remedy=_REINSTALL)

    def plugin(self, key: str) -> Plugin:
        name, _, shop = key.partition("@")
        catalogue, in_place = self._catalogue(shop)
        entry = self._entry(name, catalogue)
        if fault := schema.entry_fault(entry):
            if in_place:
                raise TssError(f"in {catalogue}, {fault}", remedy="Fix its entry in that file.")
            entry = {"name": name}  # What is already installed loads without its entry.
        if in_place and isinstance(entry["source"], str):
            root = os.path.normpath(os.path.join(in_place, entry["source"]))
            boundary = in_place
            if not is_inside(root, boundary):
                raise TssError("its `source` leaves the marketplace", remedy="Move it inside.")
        else:
            root = boundary = os.path.normpath(self._installed(key))
        if not self._disk.exists(root):
            raise TssError(f"its folder {root} is gone", remedy=_REINSTALL)
        manifest = _manifest(self._disk, root)
        if manifest and entry.get("strict") is False and entry.keys() & schema.COMPONENTS:
            raise TssError(
                "it has a plugin.json, and its entry has `strict: false` and components too",
                remedy=f"Remove `strict` from its entry in {catalogue}.",
            )
        if manifest is None:
            manifest = {key: entry[key] for key in ("name", "dependencies") if key in entry}
        return Plugin(key, manifest["name"], root, boundary, manifest, entry)


def _missing_dependency(plugin: Plugin, loaded: dict[str, Plugin]) -> str:
    shop = plugin.key.partition("@")[2]
    for wanted in plugin.manifest.get("dependencies", ()):
        if isinstance(wanted, dict):
            wanted = f"{wanted['name']}@{wanted.get('marketplace', shop)}"
        name, _, other = wanted.partition("@^")[0].partition("@")
        if shop == IN_SKILLS_FOLDER and other in ("", shop):
            if not any(key.partition("@")[0] == name for key in loaded):
                return str(name)
        elif f"{name}@{other or shop}" not in loaded:
            return f"{name}@{other or shop}"
    return ""


def load_plugins(
    place: Place,
    layers: Sequence[Layer],
    enabled: Mapping[str, object],
    folders: Sequence[str],
    disk: Disk,
    skipped: list[Problem],
) -> list[Plugin]:
    """The plugins that load. `folders` are the user's skill folders that hold a manifest."""

    def leave_out(subject: str, error: TssError) -> None:
        details = {"reason": str(error), "remedy": error.remedy}
        skipped.append(Problem("plugin-not-loaded", subject, details))

    marketplaces = _Marketplaces(place, layers, disk)
    loaded: dict[str, Plugin] = {}
    for key, value in enabled.items():
        shop = key.partition("@")[2]
        if value is True and shop not in ("", IN_SKILLS_FOLDER, "builtin", "inline", "synced"):
            try:
                loaded[key] = marketplaces.plugin(key)
            except TssError as error:
                leave_out(key, error)

    taken = {plugin.name for plugin in loaded.values()}
    disabled = (key.partition("@") for key, value in enabled.items() if value is False)
    taken.update(name for name, _, shop in disabled if shop != IN_SKILLS_FOLDER)
    for root in folders:
        try:
            manifest = _manifest(disk, root) or {"name": os.path.basename(root)}
            name, key = manifest["name"], f"{manifest['name']}@{IN_SKILLS_FOLDER}"
            if name in taken:
                raise TssError(f"another plugin is named `{name}`", remedy="Rename one of them.")
            taken.add(name)
            if enabled.get(key, manifest.get("defaultEnabled") is not False) is True:
                loaded[key] = Plugin(key, name, root, root, manifest)
        except TssError as error:
            leave_out(root, error)

    while lacking := [(k, d) for k, p in loaded.items() if (d := _missing_dependency(p, loaded))]:
        for key, needed in lacking:
            del loaded[key]
            leave_out(key, TssError(f"it needs `{needed}`", remedy="Install and enable that too."))
    return list(loaded.values())
