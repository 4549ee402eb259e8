"""Skill files that Claude Code skips or misreads."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import SKILL_FILE, Disk, entries
from tss.agents.claude.loader import SYNCED_FOLDER
from tss.agents.claude.packages import is_near_skill_file
from tss.agents.claude.plugins import MANIFEST, Plugin
from tss.agents.claude.project import git_root
from tss.common.problems import Problem
from tss.common.text import count, shorten
from tss.doctor.codes import Finding, about, finding
from tss.place import Place
from tss.skill import Facts, Skill

MAX_CATEGORY_DEPTH = 3  # How far below a folder without a SKILL.md to look for misplaced skills.

_NOT_SKILLS = ("agents", "changelog", "claude", "contributing", "index", "license", "readme")


def _meant_name(path: str) -> str:
    """The name of the skill that a file or a link was meant to be."""
    folder, file_name = os.path.split(path)
    if is_near_skill_file(file_name):
        return os.path.basename(folder)
    return os.path.splitext(file_name)[0]


def _about_file(key: str, path: str, **details: str) -> Finding:
    return finding(key, path, names=[_meant_name(path)], files=(), **details)


def in_words(problems: Iterable[Problem]) -> list[Finding]:
    """What an agent's package reports, as findings."""
    return [_about_file(problem.code, problem.subject, **problem.details) for problem in problems]


def _in_use(skills: Sequence[Skill]) -> Iterator[tuple[Skill, Facts]]:
    for skill in skills:
        if skill.facts and skill.unlisted not in ("shadowed", "off") and not skill.stub:
            yield skill, skill.facts


def empty_files(skills: Sequence[Skill]) -> Iterator[Finding]:
    for skill, facts in _in_use(skills):
        if facts["empty_body"] and facts["problem"] != "unclosed-frontmatter":
            yield about("empty-body", skill)


def misread_files(skills: Sequence[Skill]) -> Iterator[Finding]:
    for skill, facts in _in_use(skills):
        problem = facts["problem"]
        if problem == "encoding" and facts["described"] and "\ufffd" not in skill.listed:
            yield about("encoding/body", skill)
        elif problem:
            yield about(problem, skill, effect=_effect_on_listing(skill, facts))
        elif not facts["described"] and not facts["manual_only"]:
            yield about("no-description", skill, effect=_effect_on_listing(skill, facts))


def _effect_on_listing(skill: Skill, facts: Facts) -> str:
    if skill.unlisted == "no-description":
        return f"leaves `{skill.name}` out of its listing"
    if listed_text := shorten(facts["summary"].strip(), 60):
        return f'lists `{skill.name}` as "{listed_text}"'
    return f"has no text for `{skill.name}`"


def misplaced_files(discovery: Discovery) -> Iterator[Finding]:
    """What lies in a folder of skills, looks meant to be one, and is not where skills are read."""
    paths = {skill.path for skill in discovery.skills if skill.path}
    # A link or a manifest may load a file by another path.
    loaded = set(map(_identity, paths))
    curated = {plugin.root for plugin in discovery.plugins if _picks_its_skills(plugin)}
    for folder in discovery.folders:
        if os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK):
            yield finding("unreadable/folder", folder)
        is_curated = os.path.dirname(folder) in curated
        for entry in entries(folder):
            name = entry.name.lower()
            if entry.path + os.sep + SKILL_FILE in paths:
                continue
            if not os.path.exists(entry.path):
                yield _about_file("dead-link", entry.path)
            elif not entry.is_dir():
                if _looks_like_a_skill(name) and _identity(entry.path) not in loaded:
                    yield _loose_file(entry.path)
            elif name != SYNCED_FOLDER and not name.startswith("."):
                found = _folder_finding(entry.path, loaded)
                if found and not (is_curated and found.code == "category-folder"):
                    yield found


def _picks_its_skills(plugin: Plugin) -> bool:
    """Whether it names single skills or categories, and so leaves the others out on purpose."""
    return any(os.sep in os.path.normpath(path) for path in plugin.paths("skills"))


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return path
    return status.st_dev, status.st_ino


def _folder_finding(folder: str, loaded: set[object]) -> Finding | None:
    skill_file = os.path.join(folder, SKILL_FILE)
    if os.path.exists(skill_file) or os.path.exists(os.path.join(folder, MANIFEST)):
        return None
    if not os.access(folder, os.R_OK | os.X_OK):
        return _about_file("unreadable/folder", folder)
    if os.path.islink(skill_file):
        return _about_file("dead-link", skill_file)
    for entry in entries(folder):
        if is_near_skill_file(entry.name):
            return _about_file("wrong-file-name", entry.path, file=entry.name)
    below = _skill_files_below(folder, MAX_CATEGORY_DEPTH)
    missed = [file for file in below if _identity(file) not in loaded]
    if not missed:
        return None
    names = list(map(_meant_name, missed))
    parent = os.path.dirname(folder)
    return finding(
        "category-folder", folder, names=names, files=missed, missed=_quoted(names), parent=parent
    )


def _skill_files_below(folder: str, depth: int) -> Iterator[str]:
    if depth == 0:
        return
    for entry in entries(folder):
        skill_file = os.path.join(entry.path, SKILL_FILE)
        if os.path.isfile(skill_file):
            yield skill_file
        elif entry.is_dir(follow_symlinks=False) and entry.name not in (".git", "node_modules"):
            yield from _skill_files_below(entry.path, depth - 1)


def _quoted(names: Sequence[str]) -> str:
    listed = shorten(", ".join(f"`{name}`" for name in names), 200)
    return f"{count(len(names), 'skill')}: {listed}"


def _looks_like_a_skill(file_name: str) -> bool:
    is_document = file_name.split(".")[0] in _NOT_SKILLS
    return file_name.endswith((".md", ".skill", ".zip")) and not is_document


def _loose_file(path: str) -> Finding:
    folder, file_name = os.path.split(path)
    name, extension = os.path.splitext(file_name)
    if name.lower() == "skill":
        name = "<name>"
    verb = "Move" if extension.lower() == ".md" else "Unpack"
    return _about_file("loose-file", path, verb=verb, target=os.path.join(folder, name, SKILL_FILE))


def other_agents_folders(place: Place, skills: Sequence[Skill]) -> Iterator[Finding]:
    """Skills installed for other agents, which people expect Claude Code to see too."""
    loaded = {_identity(skill.path) for skill in skills if skill.path}
    taken = {skill.name for skill in skills}
    for base in sorted({place.home, place.cwd, git_root(place.cwd, Disk()) or place.cwd}):
        folder = os.path.join(base, ".agents", "skills")
        files = [file for file in _skill_files_below(folder, 1) if _identity(file) not in loaded]
        if names := [name for name in map(_meant_name, files) if name not in taken]:
            config = place.config if base == place.home else os.path.join(base, ".claude")
            details = {"missed": _quoted(names), "target": os.path.join(config, "skills")}
            yield finding("other-agents-folder", folder, names=names, files=files, **details)
