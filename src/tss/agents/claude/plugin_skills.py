"""The commands and skills inside one plugin."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from tss import frontmatter
from tss.agents.claude import javascript, scan
from tss.agents.claude.disk import is_inside
from tss.agents.claude.listed_text import as_listed
from tss.agents.claude.loader import Loader, is_alias
from tss.agents.claude.manifest import MANIFEST, as_list
from tss.agents.claude.plugins import IN_SKILLS_FOLDER, Plugin
from tss.agents.claude.scan import SKILL_FILE, File
from tss.common.text import flatten, units
from tss.skill import Facts, Skill

_UNSAFE = re.compile(r"[^A-Za-z0-9_-]")


def _safe(name: str) -> str:
    if _UNSAFE.search(name) is None:
        return name
    return _UNSAFE.sub(lambda match: "-" * units(match[0]), name)


def _inside(plugin: Plugin, relative: str, loader: Loader) -> str:
    """A path that the plugin names, or "" when it is absent or leads out of the plugin."""
    path = os.path.normpath(os.path.join(plugin.root, relative))
    if not is_inside(path, plugin.root) or not loader.disk.note(path):
        return ""
    is_direct = os.path.dirname(path) == plugin.root and not os.path.islink(path)
    if is_direct or is_inside(os.path.realpath(path), os.path.realpath(plugin.root)):
        return path
    loader.skip(path, "link-leaves-plugin")
    return ""


def _skill(
    plugin: Plugin, name: str, file: File, facts: Facts, loader: Loader, kind: str
) -> Skill | None:
    if kind == "command":  # Plugins that share a folder each list its commands.
        file = file._replace(inode=None)
    skill = loader.skill(f"{plugin.name}:{name}", "plugin", file, facts, "Plugin " + kind)
    if skill:
        skill.plugin, skill.plugin_root = plugin.name, plugin.root
        if facts["name"]:
            namespace = skill.name[: skill.name.rindex(":") + 1]
            alias = namespace + facts["name"].removeprefix(namespace)
            skill.alias = alias if alias != skill.name and is_alias(alias) else ""
        if not facts["described"] and not skill.unlisted:
            skill.unlisted = "no-description"
    return skill


def _described(facts: Facts, command: dict[str, str]) -> Facts:
    """What a map of commands says about one beats its own frontmatter."""
    facts = facts.copy()
    if description := command.get("description"):
        facts["description"], facts["described"] = flatten(description), True
        facts["summary"] = as_listed(description.strip(javascript.SPACES))
    facts["argument_hint"] = flatten(command.get("argumentHint", "")) or facts["argument_hint"]
    return facts


def _command_sources(plugin: Plugin) -> Iterator[tuple[str, dict[str, str]]]:
    """Each place to look, as a map of commands would give it, with the name that it sets."""
    own = plugin.manifest.get("commands", "./commands")
    for declared in (own, plugin.entry.get("commands")):
        if isinstance(declared, dict):
            yield from ((n, c) for n, c in declared.items() if "source" in c or declared is own)
        else:
            yield from (("", {"source": path}) for path in as_list(declared))


def commands_of(plugin: Plugin, loader: Loader) -> list[Skill]:
    found: dict[str, Skill | None] = {}
    for name, command in _command_sources(plugin):
        if "content" in command:
            facts = frontmatter.facts_of(command["content"].encode("utf-8", "replace"))
            path = os.path.join(plugin.root, MANIFEST)
            inline = File(name, path, loader.disk.watch.folders[path], inode=None)
            found[name] = _skill(
                plugin, name, inline, _described(facts, command), loader, "command"
            )
            continue
        path = _inside(plugin, command["source"], loader)
        files: list[File | None] = []
        if os.path.isdir(path):
            files += scan.plugin_command_files(loader.disk, path, loader.skipped)
            command = {}
        elif path.endswith(".md"):
            files.append(scan.look_at(loader.disk, name or os.path.basename(path)[:-3], path))
        for file in files:
            if file and file.path not in found and (read := loader.facts(file)):
                facts = _described(read, command) if name else read
                found[file.path] = _skill(plugin, file.name, file, facts, loader, "command")
    return [skill for skill in found.values() if skill]


def _skill_folders(plugin: Plugin, loader: Loader) -> list[str]:
    own, added = plugin.manifest.get("skills"), plugin.entry.get("skills")
    picked = [_inside(plugin, path, loader) for path in as_list(added)]
    default = _inside(plugin, "skills", loader)
    # Several plugins may share a marketplace's root, each picking its own skills.
    if plugin.entry.get("source") in (".", "./") and any(picked):
        return [default, *picked] if plugin.root in picked else picked
    has_manifest = loader.disk.note(os.path.join(plugin.root, MANIFEST))
    if not default and own is None and (added is None or has_manifest):
        has_own = loader.disk.exists(os.path.join(plugin.root, SKILL_FILE))
        default = plugin.root if has_own else ""
    declared = [_inside(plugin, path, loader) for path in as_list(own)]
    if plugin.key.endswith("@" + IN_SKILLS_FOLDER):  # Its root counts as a skill of the user's.
        declared = [folder for folder in declared if folder != plugin.root]
    return [default, *declared, *picked]


def skills_of(plugin: Plugin, loader: Loader) -> list[Skill]:
    found: dict[str, Skill | None] = {}
    for folder in filter(None, _skill_folders(plugin, loader)):
        lone = scan.look_at(loader.disk, os.path.basename(folder), os.path.join(folder, SKILL_FILE))
        if lone:
            files = [lone]
        else:
            loader.folders.append(folder)
            files = scan.skill_files(loader.disk, folder)
        for file in sorted(files, key=lambda file: file.linked):
            if file.path in found:
                continue
            if file.linked and not is_inside(
                os.path.realpath(file.path), os.path.realpath(plugin.boundary)
            ):
                loader.skip(file.path, "link-leaves-plugin")
            elif facts := loader.facts(file):
                own_name = facts["name"].strip().removeprefix(plugin.name + ":") if lone else ""
                name = _safe(own_name or file.name)
                found[file.path] = _skill(plugin, name, file, facts, loader, "skill")
    return [skill for skill in found.values() if skill]
