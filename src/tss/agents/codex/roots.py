"""A scan of the folders that Codex loads skills from. Tests compare it with Codex's own answer."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tss.agents.codex.toml import settings_of
from tss.common.files import read_json_object, read_or_none
from tss.common.lightjson import as_object
from tss.common.problems import Problem
from tss.common.stamps import Watch, stamp
from tss.common.text import flatten
from tss.frontmatter import SKIPPING_PROBLEMS, texts_of
from tss.inventory import Inventory
from tss.place import Place
from tss.skill import Skill, Source
from tss.store.index_file import Index

_MAX_DEPTH = 6
_MAX_FOLDERS = 50_000  # Under one root. Codex stops at 2,000, but the model can read any file.
_MAX_NAME_CHARS = 64
_MANUAL_ONLY = re.compile(rb"^[^#\n]*\ballow_implicit_invocation\W+false", re.MULTILINE | re.I)


def scan(place: Place, index: Index) -> Inventory:
    """Every skill. One that is not live has its `state`, and `how` the user gets it."""
    found = Inventory()
    found.watch.folders[place.settings] = stamp(place.settings)
    settings = settings_of(place)
    _manifest_above.cache_clear()
    seen: set[int] = set()
    for root, source, is_enabled in _roots(place, settings, found.watch):
        for path in _files_under(root, found.watch, seen):
            if skill := _read(path, source, index, found):
                if not is_enabled:
                    skill.unlisted, skill.state, skill.how = "off", "plugin-disabled", "/plugins"
                found.skills.append(skill)
    _switch_off(found.skills, as_object(settings.get("skills")).get("config"))
    _tell_apart([skill for skill in found.skills if not skill.unlisted])
    return found


def _roots(place: Place, settings: Any, watch: Watch) -> Iterator[tuple[str, Source, bool]]:
    """Each with whether it is switched on. The nearest to the working folder comes first."""
    upwards = list(Path(place.cwd, "any").parents)
    top = next((n for n, folder in enumerate(upwards) if (folder / ".git").exists()), 0)
    users = [os.path.join(place.home, ".agents", "skills"), os.path.join(place.config, "skills")]
    for folder in upwards[: top + 1]:
        roots = [str(folder / name / "skills") for name in (".agents", ".codex")]
        yield from ((root, "project", True) for root in roots if root not in users)
    yield from ((root, "user", True) for root in users)
    yield "/etc/codex/skills", "managed", True
    if as_object(as_object(settings.get("skills")).get("bundled")).get("enabled", True):
        yield os.path.join(users[1], ".system"), "builtin", True

    for key, plugin in as_object(settings.get("plugins")).items():
        name, _, marketplace = key.partition("@")
        versions = Path(place.config, "plugins", "cache", marketplace, name)
        watch.folders[str(versions)] = stamp(str(versions))
        for version in sorted(versions.glob("*"), key=os.path.getmtime)[-1:]:
            folders = texts_of(_manifest_above(version).get("skills")) or ["skills"]
            for each in (*folders, ".codex-plugin/migrated-command-skills"):
                yield str(version / each), "plugin", as_object(plugin).get("enabled", True)


def _files_under(root: str, watch: Watch, seen: set[int]) -> Iterator[str]:
    """Links to folders are followed, each folder counts once, and a linked file is skipped."""
    folders = [(root, 0, watch.folders)]
    for folder, depth, stamps in folders:
        stamps[folder] = stamp(folder)
        if stamps[folder] in seen:
            continue
        seen.add(stamps[folder])
        with suppress(OSError, ValueError), os.scandir(folder) as entries:
            held = {entry.name: entry for entry in entries if not entry.name.startswith(".")}
            if "SKILL.md" in held and held["SKILL.md"].is_file(follow_symlinks=False):
                yield held["SKILL.md"].path
                stamps = watch.files  # Hooks need not look inside every skill.
            if depth < _MAX_DEPTH and len(folders) < _MAX_FOLDERS:
                inner = sorted(
                    e.path for n, e in held.items() if n != "node_modules" and e.is_dir()
                )
                folders += [(path, depth + 1, stamps) for path in inner]


@cache
def _manifest_above(folder: Path) -> dict[str, Any]:
    """That of the nearest plugin. Wherever its skills are found, they get its name in front."""
    for kind in (".codex-plugin", ".claude-plugin"):
        if manifest := read_json_object(os.path.join(folder, kind, "plugin.json")):
            return {"name": folder.name, **manifest, "root": str(folder)}
    return {} if folder == folder.parent else _manifest_above(folder.parent)


def _read(path: str, source: Source, index: Index, found: Inventory) -> Skill | None:
    file_stamp = found.watch.files[path] = stamp(path)
    facts, folder = index.facts_of_file(path, file_stamp), Path(os.path.realpath(path)).parent
    name = flatten(facts["name"]) or flatten(folder.name)
    if not facts["described"] or len(name) > _MAX_NAME_CHARS:
        code = facts["problem"] if facts["problem"] in SKIPPING_PROBLEMS else "no-description/codex"
        found.skipped.append(Problem(code, path, names=[name]))
        return None
    skill = Skill(name, source, facts["description"], facts["summary"], path, file_stamp)
    skill.facts = facts
    if manifest := _manifest_above(folder):
        skill.plugin, skill.plugin_root = flatten(str(manifest["name"])), manifest["root"]
        skill.name = f"{skill.plugin}:{name}"
    policy = os.path.join(os.path.dirname(path), "agents", "openai.yaml")
    if os.path.isfile(policy):
        found.watch.files[policy] = stamp(policy)
        with suppress(OSError):
            if _MANUAL_ONLY.search(read_or_none(policy) or b""):
                skill.unlisted, skill.state, skill.how = (
                    "manual-only",
                    "manual-only",
                    f"${skill.name}",
                )
    return skill


def _switch_off(skills: list[Skill], rules: object) -> None:
    """By `[[skills.config]]`, which takes a name or a path. Of two rules, the later wins."""
    rules = list(map(as_object, rules)) if isinstance(rules, list) else []
    keys = [str(rule.get("name") or os.path.realpath(str(rule.get("path")))) for rule in rules]
    for skill in skills if rules else ():
        own = (skill.name, os.path.realpath(skill.path or ""))
        switches = [rule.get("enabled") for key, rule in zip(keys, rules) if key in own]
        if switches[-1:] == [False]:
            skill.unlisted, skill.state, skill.how = "off", "off", "/skills"


def _tell_apart(skills: list[Skill]) -> None:
    """Codex lists every skill of one name. Here the second is `name~2`, unless it is a copy."""
    namesakes: dict[str, list[Skill]] = {}
    for skill in skills:
        earlier = namesakes.setdefault(skill.name, [])
        if same := next((other for other in earlier if other.facts == skill.facts), None):
            skill.unlisted, skill.shadowed_by = "shadowed", same.path or ""
            continue
        earlier.append(skill)
        if len(earlier) > 1:
            skill.name += f"~{len(earlier)}"
