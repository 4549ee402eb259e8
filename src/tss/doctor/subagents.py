"""Subagent files whose `skills:` entries the host would not preload.

The rules are those of Claude Code 2.1.358, which skips such an entry in silence.
tests/doctor/test_subagents.py holds them to the real CLI.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from tss.doctor.codes import Finding, finding
from tss.doctor.survey import Survey
from tss.host import frontmatter, hostyaml, intent
from tss.host.access import aliases_of
from tss.host.disk import Disk, entries, read_regular
from tss.host.manifest import as_list
from tss.host.place import Place
from tss.host.plugins import load_plugins
from tss.host.project import project_folders
from tss.host.settings import managed_dir, merged, read_layers
from tss.search.names import resolve
from tss.skill import Skill

MAX_FOLDER_DEPTH = 8

_NOT_PRELOADED = {
    "manual-only": "is manual-only",
    "off": "is switched off",
    "conditional": "has `paths`, and is unknown until a matching file is read",
    "no-description": "has no description",
}


def preloaded(entry: str, plugin: str, skills: Sequence[Skill]) -> list[Skill]:
    """What `entry` could load in an agent of `plugin` (or of none). The host takes the first."""
    listed = [skill for skill in skills if not skill.unlisted]
    for name in (entry, f"{plugin}:{entry}"):
        exact = [skill for skill in listed if skill.name == name]
        if found := exact or [skill for skill in listed if name in _aliases(skill)]:
            return found
    return [skill for skill in listed if skill.name.endswith(f":{entry}")]


def _aliases(skill: Skill) -> tuple[str, ...]:
    return tuple(filter(None, (skill.alias, skill.bare_alias)))


def unloaded_entries(survey: Survey) -> Iterator[Finding]:
    for path, plugin in survey.agent_files.items():
        for entry in skill_entries(path):
            names = [skill.name for skill in preloaded(entry, plugin, survey.skills)]
            if not names:
                yield _unresolved(survey, path, entry)
            elif len(names) > 1:
                yield finding(
                    "agent-skill-ambiguous",
                    path,
                    names=names,
                    entry=entry,
                    number=len(names),
                    first=names[0],
                    choices=_either(names),
                )


def _unresolved(survey: Survey, path: str, entry: str) -> Finding:
    meant = _skills_meant(entry, survey.skills)
    if usable := [skill.name for skill in meant if not skill.unlisted]:
        key = "agent-skill-unresolved/spelling"
        return finding(key, path, names=usable, entry=entry, choices=_either(usable))
    for skill in meant:
        if skill.unlisted in _NOT_PRELOADED:
            return finding(
                "agent-skill-unresolved/hidden",
                path,
                names=[skill.name],
                entry=entry,
                name=skill.name,
                reason=_NOT_PRELOADED[skill.unlisted],
                origin=survey.origin(skill),
            )
    return finding("agent-skill-unresolved", path, entry=entry)


def _skills_meant(entry: str, skills: Sequence[Skill]) -> list[Skill]:
    names, aliases = sorted({skill.name for skill in skills}), aliases_of(skills)
    bare = re.split(r"[:./]|__", entry)[-1]  # The prefix may be another plugin's.
    meant = (
        resolve(entry, names, aliases)
        or resolve(bare, names, aliases)
        or get_close_matches(entry[:100], names, n=1, cutoff=0.85)
    )
    return [skill for skill in skills if skill.name in meant]


def _either(names: Sequence[str]) -> str:
    return " or ".join(f"`{name}`" for name in names)


def skill_entries(path: str) -> list[str]:
    """A list or a string, split at commas and spaces as the host splits it."""
    try:
        text = intent.decode(read_regular(path, frontmatter.MAX_FILE_BYTES))[0]
        block = intent.split(text)[0][: frontmatter.MAX_FRONTMATTER_CHARS]
        value = frontmatter.parse_fields(block).get("skills") if "skills" in block else None
    except (OSError, hostyaml.YamlError):
        return []
    written = " ".join(item for item in as_list(value) if isinstance(item, str))
    return list(dict.fromkeys(written.replace(",", " ").split()))


def agent_files(place: Place) -> Iterator[tuple[str, str]]:
    """Each subagent file that the host reads here, with its plugin's name or ""."""
    disk = Disk()
    for folder in (
        os.path.join(managed_dir(), ".claude", "agents"),
        os.path.join(place.config, "agents"),
        *project_folders(place, "agents", disk),
    ):
        yield from ((path, "") for path in _markdown(folder, set()))
    own = [entry.path for entry in entries(os.path.join(place.config, "skills"))]
    own = [folder for folder in own if os.path.isdir(os.path.join(folder, ".claude-plugin"))]
    layers = read_layers(place)
    for plugin in load_plugins(place, layers, merged(layers, "enabledPlugins"), own, disk, []):
        for relative in as_list(plugin.manifest.get("agents", "agents")):
            top = os.path.normpath(os.path.join(plugin.root, str(relative)))
            yield from ((path, plugin.name) for path in _markdown(top, set()))


def _markdown(path: str, visited: set[str], depth: int = 0) -> Iterator[str]:
    if not os.path.isdir(path):
        if path.endswith(".md"):
            yield path
    elif depth <= MAX_FOLDER_DEPTH and (real := os.path.realpath(path)) not in visited:
        visited.add(real)
        for entry in entries(path):
            yield from _markdown(entry.path, visited, depth + 1)
