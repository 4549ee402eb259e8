"""Files that Claude Code (2.1.358) misreads, or does not find where they lie.

`tss check` asks for these too, so no setting is read here.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import SKILL_FILE, Disk, entries
from tss.agents.claude.loader import SYNCED_FOLDER
from tss.agents.claude.plugins import MANIFEST
from tss.agents.claude.project import git_root, project_files_named
from tss.agents.claude.subagent_types import preloaded
from tss.common.problems import Problem
from tss.common.text import count, shorten
from tss.place import Place
from tss.search.names import aliases_of, resolve
from tss.skill import Facts, Skill, is_near_skill_file, meant_name

MAX_CATEGORY_DEPTH = 3  # How far below a folder without a SKILL.md to look for misplaced skills.
MAX_SEARCHED_FOLDERS = 5000  # Below the working folder.

_UNSEARCHED = ("node_modules", "__pycache__", "venv", "target")
_NOT_SKILLS = ("agents", "changelog", "claude", "contributing", "index", "license", "readme")


def faults_in(discovery: Discovery) -> Iterator[Problem]:
    yield from _misplaced(discovery)
    for skill in discovery.skills:
        if skill.facts and skill.unlisted not in ("shadowed", "off") and not skill.stub:
            yield from _misread(skill, skill.facts)
    yield from _not_preloaded(discovery)


def _misread(skill: Skill, facts: Facts) -> Iterator[Problem]:
    code = facts["problem"]
    if code == "encoding" and facts["described"] and "\ufffd" not in skill.listed:
        code = "encoding/body"
    elif not (code or facts["described"] or facts["manual_only"]):
        code = "no-description"
    if code:
        details = {"name": skill.name, "effect": _effect_on_listing(skill, facts)}
        yield Problem(code, skill.path or "", details, [skill.name])


def _effect_on_listing(skill: Skill, facts: Facts) -> str:
    if skill.unlisted == "no-description":
        return f"leaves `{skill.name}` out of its listing"
    if listed_text := shorten(facts["summary"].strip(), 60):
        return f'lists `{skill.name}` as "{listed_text}"'
    return f"has no text for `{skill.name}`"


def _misplaced(discovery: Discovery) -> Iterator[Problem]:
    """What lies in a folder of skills, looks meant to be one, and is not where skills are read."""
    paths = {skill.path for skill in discovery.skills if skill.path}
    loaded = set(map(_identity, paths))  # A link or a manifest may load a file by another path.
    # A plugin that names single skills or categories has left the others out on purpose.
    curated = {
        plugin.root
        for plugin in discovery.plugins
        if any(os.sep in os.path.normpath(path) for path in plugin.paths("skills"))
    }
    for folder in discovery.folders:
        if os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK):
            yield Problem("unreadable/folder", folder)
        is_curated = os.path.dirname(folder) in curated
        for entry in entries(folder):
            name = entry.name.lower()
            if entry.path + os.sep + SKILL_FILE in paths:
                continue
            if not os.path.exists(entry.path):
                yield Problem("dead-link", entry.path)
            elif not entry.is_dir():
                if _looks_like_a_skill(name) and _identity(entry.path) not in loaded:
                    yield _loose_file(entry.path)
            elif name != SYNCED_FOLDER and not name.startswith("."):
                found = _folder_fault(entry.path, loaded)
                if found and not (is_curated and found.code == "category-folder"):
                    yield found


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return path
    return status.st_dev, status.st_ino


def _folder_fault(folder: str, loaded: set[object]) -> Problem | None:
    skill_file = os.path.join(folder, SKILL_FILE)
    if os.path.exists(skill_file) or os.path.exists(os.path.join(folder, MANIFEST)):
        return None
    if not os.access(folder, os.R_OK | os.X_OK):
        return Problem("unreadable/folder", folder)
    if os.path.islink(skill_file):
        return Problem("dead-link", skill_file)
    for entry in entries(folder):
        if is_near_skill_file(entry.name):
            return Problem("wrong-file-name", entry.path, {"file": entry.name})
    below = _skill_files_below(folder, MAX_CATEGORY_DEPTH)
    missed = [file for file in below if _identity(file) not in loaded]
    return _unread("category-folder", folder, missed, os.path.dirname(folder)) if missed else None


def _skill_files_below(folder: str, depth: int) -> Iterator[str]:
    for entry in entries(folder) if depth else []:
        skill_file = os.path.join(entry.path, SKILL_FILE)
        if os.path.isfile(skill_file):
            yield skill_file
        elif entry.is_dir(follow_symlinks=False) and entry.name not in (".git", "node_modules"):
            yield from _skill_files_below(entry.path, depth - 1)


def _unread(code: str, folder: str, files: Sequence[str], target: str) -> Problem:
    names = list(map(meant_name, files))
    listed = shorten(", ".join(f"`{name}`" for name in names), 200)
    details = {"missed": f"{count(len(names), 'skill')}: {listed}", "target": target}
    return Problem(code, folder, details, names, files)


def _looks_like_a_skill(file_name: str) -> bool:
    is_document = file_name.split(".")[0] in _NOT_SKILLS
    return file_name.endswith((".md", ".skill", ".zip")) and not is_document


def _loose_file(path: str) -> Problem:
    folder, file_name = os.path.split(path)
    name, extension = os.path.splitext(file_name)
    target = os.path.join(folder, "<name>" if name.lower() == "skill" else name, SKILL_FILE)
    verb = "Move" if extension.lower() == ".md" else "Unpack"
    return Problem("loose-file", path, {"verb": verb, "target": target})


def other_agents_folders(place: Place, skills: Sequence[Skill]) -> Iterator[Problem]:
    """Skills installed for other agents, which people expect Claude Code to see too."""
    loaded = {_identity(skill.path) for skill in skills if skill.path}
    taken = {skill.name for skill in skills}
    for base in sorted({place.home, place.cwd, git_root(place.cwd, Disk()) or place.cwd}):
        folder = os.path.join(base, ".agents", "skills")
        files = [file for file in _skill_files_below(folder, 1) if _identity(file) not in loaded]
        if missed := [file for file in files if meant_name(file) not in taken]:
            config = place.config if base == place.home else os.path.join(base, ".claude")
            yield _unread("other-agents-folder", folder, missed, os.path.join(config, "skills"))


def below_the_working_folder(place: Place, name: str) -> Iterator[Problem]:
    folders = [place.cwd]
    for folder in folders:
        if folder != place.cwd:
            for path in project_files_named(folder, name):
                yield Problem("other-folder", path, {"folder": place.short(folder)})
        for entry in entries(folder) if len(folders) < MAX_SEARCHED_FOLDERS else []:
            is_searched = entry.name[0] != "." and entry.name not in _UNSEARCHED
            if is_searched and entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)


def _not_preloaded(discovery: Discovery) -> Iterator[Problem]:
    """The entries of subagents' `skills:` that are skipped in silence, or that fit several."""
    for agent in discovery.agents:
        path = agent.path or agent.name
        for entry in agent.skills:
            names = [skill.name for skill in preloaded(entry, agent.plugin, discovery.skills)]
            if len(names) == 1:
                continue
            code = "agent-skill-ambiguous"
            if not names:
                code, names = _unresolved(entry, discovery.skills)
            choices = " or ".join(f"`{name}`" for name in names)
            details = {"entry": entry, "first": next(iter(names), ""), "choices": choices}
            yield Problem(code, path, details, names)


def _unresolved(entry: str, skills: Sequence[Skill]) -> tuple[str, list[str]]:
    """The code, and the skills that the entry may have meant."""
    names, aliases = sorted({skill.name for skill in skills}), aliases_of(skills)
    bare = re.split(r"[:./]|__", entry)[-1]  # The prefix may be another plugin's.
    meant = (
        resolve(entry, names, aliases)
        or resolve(bare, names, aliases)
        or get_close_matches(entry[:100], names, n=1, cutoff=0.85)
    )
    if usable := [skill.name for skill in skills if skill.name in meant and not skill.unlisted]:
        return "agent-skill-unresolved/spelling", usable
    return "agent-skill-unresolved/hidden" if meant else "agent-skill-unresolved", meant
