"""One plugin: its manifest, its entry in a marketplace, and the skills that those name."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from os.path import realpath
from typing import Any

from tss.agents.claude.disk import MANIFEST, SKILL_FILE, Disk, File, is_inside
from tss.agents.claude.loader import Loader, is_alias
from tss.common.errors import TssError
from tss.common.lightjson import as_object
from tss.frontmatter import text_of, texts_of
from tss.skill import Skill

CATALOGUE = os.path.join(".claude-plugin", "marketplace.json")

IN_SKILLS_FOLDER = "skills-dir"  # Stands for the marketplace of a plugin that lies among skills.
REINSTALL = "Install it again with `/plugin`, or remove it from `enabledPlugins`."

_COMPONENTS = ("skills", "commands", "agents")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")


@dataclass
class Plugin:
    key: str  # `name@marketplace`, as in `enabledPlugins`.
    name: str  # The prefix of its skills.
    root: str
    boundary: str  # A link to a skill may lead anywhere inside this folder.
    manifest: dict[str, Any]  # Empty when it has no plugin.json.
    entry: dict[str, Any] = field(default_factory=dict)

    @property
    def dependencies(self) -> list[str]:
        """The names of the plugins that it needs."""
        wanted = (self.manifest or self.entry).get("dependencies")
        names = [as_object(one).get("name", one) for one in wanted] if type(wanted) is list else []
        return [name.partition("@")[0] for name in texts_of(names)]

    def paths(self, component: str) -> list[str]:
        """Those that the manifest and the entry give for "skills", "commands" or "agents"."""
        return texts_of(self.manifest.get(component)) + texts_of(self.entry.get(component))


def _check(values: dict[str, Any], where: str) -> None:
    """The common mistakes for which Claude Code (2.1.358) refuses a manifest or an entry."""
    remedy = "Fix that file, or tell the plugin's author."
    name = text_of(values.get("name"))
    if not name or " " in name:
        raise TssError(f"in {where}, `name` must be text without spaces", remedy=remedy)
    for key in (*_COMPONENTS, "source"):
        if not all(path == "." or path.startswith("./") for path in texts_of(values.get(key))):
            raise TssError(f"in {where}, a path in `{key}` must start with `./`", remedy=remedy)
    if not all(path.endswith(".md") for path in texts_of(values.get("agents"))):
        raise TssError(f"in {where}, each path in `agents` must be a `.md` file", remedy=remedy)


def _manifest(disk: Disk, root: str) -> dict[str, Any]:
    path = os.path.join(root, MANIFEST)
    manifest = disk.json(path)
    if disk.note(path):
        _check(manifest, path)
    return manifest


def folder_plugin(disk: Disk, root: str, origin: str = IN_SKILLS_FOLDER) -> Plugin:
    """The plugin in a folder of no marketplace. Raises TssError if Claude Code refuses it."""
    manifest = _manifest(disk, root)
    name = manifest.get("name", os.path.basename(root))
    return Plugin(f"{name}@{origin}", name, root, root, manifest)


def listed_plugin(disk: Disk, key: str, entry: dict[str, Any], root: str, boundary: str) -> Plugin:
    """The plugin of a marketplace's entry. Raises TssError if Claude Code refuses it."""
    if not disk.exists(root):
        raise TssError(f"its folder {root} is gone", remedy=REINSTALL)
    manifest = _manifest(disk, root)
    return Plugin(key, manifest.get("name", key.partition("@")[0]), root, boundary, manifest, entry)


def plugin_in_marketplace(disk: Disk, key: str, entry: dict[str, Any], folder: str) -> Plugin:
    """The plugin of an entry whose `source` is a path in the marketplace. Raises TssError."""
    _check(entry, os.path.join(folder, CATALOGUE))
    root = os.path.normpath(os.path.join(folder, entry["source"]))
    if not is_inside(root, folder):
        raise TssError("its `source` leaves the marketplace", remedy="Move it inside.")
    return listed_plugin(disk, key, entry, root, boundary=folder)


def catalogue_entries(disk: Disk, path: str) -> dict[str, dict[str, Any]]:
    """The entries of a marketplace.json by name. Raises TssError if Claude Code refuses it."""
    if not disk.note(path):
        raise TssError(f"its marketplace's {path} is gone", remedy=REINSTALL)
    catalogue = disk.json(path)
    if not (isinstance(catalogue.get("plugins"), list) and catalogue.get("owner")):
        raise TssError(f"{path} needs an `owner` and a list of `plugins`", remedy="Fix that file.")
    base = text_of(as_object(catalogue.get("metadata")).get("pluginRoot"))
    entries: dict[str, dict[str, Any]] = {}
    for entry in map(as_object, catalogue["plugins"]):
        source = text_of(entry.get("source"))
        if base and source not in ("", ".") and "/" not in source:
            entry["source"] = f"./{base}/{source}"
        entries.setdefault(str(entry.get("name")), entry)
    return entries


def path_inside(plugin: Plugin, relative: str, disk: Disk) -> str:
    """A path that the plugin names, or "" when it is absent or leads out of the plugin."""
    path = os.path.normpath(os.path.join(plugin.root, relative))
    if not is_inside(path, plugin.root) or not disk.note(path):
        return ""
    is_direct = os.path.dirname(path) == plugin.root and not os.path.islink(path)
    if is_direct or is_inside(realpath(path), realpath(plugin.root)):
        return path
    disk.skip("link-leaves-plugin", path)
    return ""


def _skill(plugin: Plugin, file: File, loader: Loader, fallback: str) -> Skill | None:
    skill = loader.skill(f"{plugin.name}:{file.name}", "plugin", file, fallback)
    if not (skill and skill.facts):
        return None
    skill.plugin, skill.plugin_root = plugin.name, plugin.root
    namespace = skill.name[: skill.name.rindex(":") + 1]
    alias = namespace + skill.facts["name"].removeprefix(namespace)
    if alias != skill.name and is_alias(alias):
        skill.alias = alias
    if not skill.facts["described"] and not skill.unlisted:
        skill.unlisted = "no-description"
    return skill


def skills_of(plugin: Plugin, loader: Loader) -> list[Skill]:
    """Its commands and its skills. Of two with one name, the command wins."""
    return _commands(plugin, loader) + _skills(plugin, loader)


def _commands(plugin: Plugin, loader: Loader) -> list[Skill]:
    """The manifest's `commands` replace the folder `commands`, and the entry's add to it."""
    disk = loader.disk
    default = [] if "commands" in plugin.manifest else ["commands"]
    files: dict[str, File] = {}
    for relative in default + plugin.paths("commands"):
        path = path_inside(plugin, relative, disk)
        if os.path.isdir(path):
            files.update((f.path, f) for f in disk.markdown_files(path, follow_links=False))
        elif path.endswith(".md") and (file := disk.file(os.path.basename(path)[:-3], path)):
            files[path] = file
    commands = (_skill(plugin, file, loader, "Plugin command") for file in files.values())
    return [command for command in commands if command]


def _skill_folders(plugin: Plugin, disk: Disk) -> list[str]:
    """Each is one skill, or a folder of them."""
    picked = texts_of(plugin.entry.get("skills"))
    if picked and plugin.entry.get("source") in (".", "./"):
        relatives = picked  # Plugins that share a marketplace's root each pick their own skills.
    else:
        relatives = ["skills", *plugin.paths("skills")]
    folders = [folder for path in relatives if (folder := path_inside(plugin, path, disk))]
    if not folders and disk.exists(os.path.join(plugin.root, SKILL_FILE)):
        folders = [plugin.root]
    if plugin.key.endswith("@" + IN_SKILLS_FOLDER):  # Its root counts as a skill of the user's.
        folders = [folder for folder in folders if folder != plugin.root]
    return folders


def _skills(plugin: Plugin, loader: Loader) -> list[Skill]:
    disk = loader.disk
    found: dict[str, Skill] = {}
    for folder in _skill_folders(plugin, disk):
        lone = disk.file(os.path.basename(folder), os.path.join(folder, SKILL_FILE))
        if lone:
            files = [lone]
        else:
            loader.folders.append(folder)
            files = sorted(disk.skill_files(folder), key=lambda file: file.linked)
        for file in files:
            if file.linked and not is_inside(realpath(file.path), realpath(plugin.boundary)):
                disk.skip("link-leaves-plugin", file.path)
            elif file.path not in found:
                # Only a path that is itself a skill takes its name from the frontmatter.
                own_name = loader.read(file.path, file.stamp)["name"] if lone else ""
                name = own_name.strip().removeprefix(plugin.name + ":") or file.name
                named = file._replace(name=_NOT_IN_A_NAME.sub("-", name))
                if skill := _skill(plugin, named, loader, "Plugin skill"):
                    loader.list_once(skill, file)
                    found[file.path] = skill
    return list(found.values())
