"""One plugin: its folder, its manifest and its entry in a marketplace's catalogue."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from tss.agents.claude import manifest as schema
from tss.agents.claude.disk import Disk, is_inside
from tss.agents.claude.manifest import MANIFEST
from tss.common.errors import TssError
from tss.common.lightjson import as_object

# What stands for the marketplace in the key of a plugin that has none.
IN_SKILLS_FOLDER = "skills-dir"  # It lies among the skills.
INLINE = "inline"  # It came by `--plugin-dir` or CLAUDE_CODE_PLUGIN_DIRS.
REINSTALL = "Install it again with `/plugin`, or remove it from `enabledPlugins`."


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


def read_json(disk: Disk, path: str) -> Any:
    try:
        return disk.json(path)
    except ValueError as error:
        raise TssError(f"{path} cannot be read as JSON: {error}", remedy="Fix that file.") from None


def _manifest(disk: Disk, root: str) -> dict[str, Any] | None:
    path = os.path.join(root, MANIFEST)
    if not disk.note(path):
        return None
    manifest: dict[str, Any] = read_json(disk, path)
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


def catalogue_entries(disk: Disk, path: str) -> dict[str, dict[str, Any]]:
    """The entries of a marketplace.json by name. Raises TssError if Claude Code refuses it."""
    if not disk.note(path):
        raise TssError(f"its marketplace's {path} is gone", remedy=REINSTALL)
    catalogue = as_object(read_json(disk, path))
    if fault := schema.catalogue_fault(catalogue):
        raise TssError(f"in {path}, {fault}", remedy="Fix that file.")
    base = as_object(catalogue.get("metadata")).get("pluginRoot")
    entries: dict[str, dict[str, Any]] = {}
    for entry in map(as_object, catalogue["plugins"]):
        entries.setdefault(str(entry.get("name")), _rooted(entry, base))
    return entries


def plugin_in_marketplace(disk: Disk, key: str, entry: dict[str, Any], folder: str) -> Plugin:
    """The plugin of an entry whose `source` is a path in a local marketplace. Raises TssError."""
    root = os.path.normpath(os.path.join(folder, entry["source"]))
    if not is_inside(root, folder):
        raise TssError("its `source` leaves the marketplace", remedy="Move it inside.")
    return listed_plugin(disk, key, entry, root, boundary=folder)


def listed_plugin(disk: Disk, key: str, entry: dict[str, Any], root: str, boundary: str) -> Plugin:
    if not disk.exists(root):
        raise TssError(f"its folder {root} is gone", remedy=REINSTALL)
    manifest = _manifest(disk, root)
    if manifest and entry.get("strict") is False and entry.keys() & schema.COMPONENTS:
        raise TssError(
            "it has a plugin.json, and its entry has `strict: false` and components too",
            remedy="Remove `strict` from its entry in marketplace.json.",
        )
    if manifest is None:
        manifest = {name: entry[name] for name in ("name", "dependencies") if name in entry}
    return Plugin(key, manifest["name"], root, boundary, manifest, entry)


def folder_plugin(disk: Disk, root: str, origin: str = INLINE) -> Plugin:
    """The plugin in a folder of no marketplace. Raises TssError if Claude Code refuses it."""
    manifest = _manifest(disk, root) or {"name": os.path.basename(root)}
    return Plugin(f"{manifest['name']}@{origin}", manifest["name"], root, root, manifest)


def dependencies_of(plugin: Plugin) -> list[str]:
    """The plugins that it needs, each as `name@marketplace`."""
    marketplace = plugin.key.partition("@")[2]
    keys = []
    for wanted in plugin.manifest.get("dependencies", ()):
        if isinstance(wanted, dict):
            wanted = f"{wanted['name']}@{wanted.get('marketplace', marketplace)}"
        name, _, other = wanted.partition("@^")[0].partition("@")
        keys.append(f"{name}@{other or marketplace}")
    return keys
