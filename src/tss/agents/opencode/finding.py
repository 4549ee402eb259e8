"""A scan of OpenCode's folders and config files. In a conversation, its own word corrects this."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from tss.agents.claude.paths import STUB_NAME, is_stub
from tss.agents.folders import skill_files, skill_in
from tss.agents.opencode.rules import Rules, deciding
from tss.common.files import read_or_none
from tss.common.lightjson import as_object, loads
from tss.common.problems import Problem
from tss.common.stamps import Watch, stamp
from tss.common.text import flatten
from tss.inventory import Inventory
from tss.place import Place
from tss.skill import Skill, Source
from tss.store.conversation import Loaded
from tss.store.index_file import Index
from tss.store.refresh import Scanner

_STRING_OR_COMMENT = r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/'
_STRING_OR_LAST_COMMA = r'("(?:[^"\\]|\\.)*")|,(?=\s*[]}])'


def scan(place: Place, index: Index, loaded: Loaded) -> Inventory:
    watch = Watch()
    configs = _configs(place, watch)
    rules = _rules(configs)
    found = [Skill(name, "builtin", flatten(index.text(name)), "-") for name in index.builtins]
    for root, source in _roots(place, configs):
        found += [_read(name, source, path, index, watch) for name, path in _files_in(root, watch)]
    for skill in found:
        if deciding(skill.name, rules)["effect"] == "deny":
            skill.unlisted = "off"
    told = loaded.extra_skills()
    for skill in told:
        skill.description = flatten(skill.description)
        if skill.path and os.path.isfile(skill.path):
            watch.files[skill.path] = skill.stamp = stamp(skill.path)
            skill.facts = index.facts_of_file(skill.path, skill.stamp)
    once_each = {(skill.name, skill.path): skill for skill in found + told}
    found = [skill for skill in once_each.values() if skill.name.isprintable()]

    winners = {skill.name: skill for skill in found + told}  # Of two with one name, the later.
    for skill in found:
        skill.stub = skill.name == STUB_NAME and is_stub(skill.path or "")  # Claude Code's.
        if winners[skill.name] is not skill:
            skill.unlisted, skill.shadowed_by = "shadowed", winners[skill.name].path or ""
        elif skill.unlisted == "manual-only" and not skill.stub:
            skill.state, skill.how = "manual-only", f"@{skill.name}"
    return Inventory(found[::-1], watch)


def rule_for(name: str, place: Place) -> dict[str, str]:
    return deciding(name, _rules(_configs(place, Watch())))


def obstacles(place: Place, inventory: Inventory, name: str) -> list[Problem]:
    rule = rule_for(name, place)
    if rule["effect"] != "deny":
        return []
    details = {"setting": f"{rule['resource']}: deny", "file": place.short(rule["file"])}
    return [Problem("switched-off", rule["file"], details)]


def _read(name: str, source: Source, path: str, index: Index, watch: Watch) -> Skill:
    skill = skill_in(path, name, source, index, watch)
    assert skill.facts
    if not skill.facts["described"]:
        skill.unlisted = "no-description"
    elif not skill.facts["autoinvoke"]:
        skill.unlisted = "manual-only"
    return skill


def _folders_named(name: str, place: Place) -> list[str]:
    """From the outermost to the one in the working folder."""
    return [str(folder / name) for folder in reversed(Path(place.cwd, name).parents)]


def _roots(place: Place, configs: dict[str, Any]) -> list[tuple[str, Source]]:
    """The folders that hold skills. A later one overrides an earlier one."""
    roots: dict[str, Source] = {}
    for name in (".agents",) if place.variables else (".claude", ".agents"):
        roots[os.path.join(place.home, name, "skills")] = "user"
        for folder in _folders_named(name, place):
            roots.setdefault(os.path.join(folder, "skills"), "project")
    for folder in [place.config, *_folders_named(".opencode", place)]:
        is_users = folder in (place.config, os.path.join(place.home, ".opencode"))
        for name in ("skill", "skills"):
            roots[os.path.join(folder, name)] = "user" if is_users else "project"
    for added in (config.get("skills") for config in configs.values()):
        for folder in added if isinstance(added, list) else []:
            roots.setdefault(os.path.join(place.cwd, os.path.expanduser(str(folder))), "user")
    return list(roots.items())


def _files_in(root: str, watch: Watch) -> list[tuple[str, str]]:
    """Each skill's id, with its file: a SKILL.md at any depth, or any .md file at the top."""
    nested = [(os.path.basename(os.path.dirname(path)), path) for path in skill_files(root, watch)]
    loose = [path for path in sorted(Path(root).glob("[!.]*.md")) if path.name != "SKILL.md"]
    return nested + [(path.stem, str(path)) for path in loose]


def _configs(place: Place, watch: Watch) -> dict[str, Any]:
    """By path, those that can be read. They are JSON with comments, and a later one overrides."""
    configs = {}
    projects = _folders_named(".opencode", place)
    for folder in [place.config, *map(os.path.dirname, projects), *projects]:
        for path in (os.path.join(folder, f"opencode.{kind}") for kind in ("json", "jsonc")):
            watch.folders[path] = stamp(path)
            with suppress(OSError, ValueError):
                text = (read_or_none(path) or b"{}").decode("utf-8-sig")
                for pattern in (_STRING_OR_COMMENT, _STRING_OR_LAST_COMMA):
                    text = re.sub(pattern, r"\1", text, flags=re.DOTALL)
                configs[path] = as_object(loads(text.encode()))
    return configs


def _rules(configs: dict[str, Any]) -> Rules:
    """`permission` is the form of version 1, which version 2 still reads."""
    rules = []
    for path, config in configs.items():
        for action, effects in as_object(config.get("permission")).items():
            for name, effect in (as_object(effects) or {"*": effects}).items():
                rules.append({"action": action, "resource": name, "effect": effect, "file": path})
        listed = config.get("permissions")
        for rule in map(as_object, listed if isinstance(listed, list) else []):
            fields = {key: str(rule.get(key)) for key in ("action", "resource", "effect")}
            rules.append({**fields, "file": path})
    return rules


SCANNER = Scanner(scan)
