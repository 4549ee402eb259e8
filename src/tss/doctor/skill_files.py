"""Skill files that Claude Code skips or misreads."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from tss.agents.claude import hostyaml
from tss.agents.claude.disk import Disk, entries
from tss.agents.claude.frontmatter_keys import misspelt_keys
from tss.agents.claude.manifest import MANIFEST
from tss.agents.claude.packages import is_near_skill_file
from tss.agents.claude.project import git_root
from tss.agents.claude.scan import SKILL_FILE
from tss.agents.claude.skill_locations import SYNCED_FOLDER
from tss.common.text import count, shorten
from tss.doctor.codes import Finding, finding
from tss.doctor.survey import Survey
from tss.frontmatter import is_inline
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


def skipped_files(survey: Survey) -> Iterator[Finding]:
    """The files and plugins that discovery came across and had to leave out."""
    for problem in survey.discovery.skipped:
        yield _about_file(problem.code, problem.subject, **problem.details)


def misread_files(survey: Survey) -> Iterator[Finding]:
    for skill in survey.skills:
        is_in_use = skill.unlisted not in ("shadowed", "off") and not skill.stub
        if is_in_use and skill.facts and skill.path:
            yield from _misreadings(skill, skill.facts, skill.path)


def _misreadings(skill: Skill, facts: Facts, path: str) -> Iterator[Finding]:
    def about(key: str, **details: object) -> Finding:
        return finding(key, path, names=[skill.name], files=(), name=skill.name, **details)

    problem = facts["problem"]
    listed_text = shorten(facts["summary"].strip(), 60)
    if problem == "yaml-limit":
        yield about(problem, depth=hostyaml.MAX_DEPTH, chars=hostyaml.MAX_EXPANDED_CHARS)
    elif problem == "encoding" and facts["described"] and "\ufffd" not in skill.listed:
        yield about("encoding/body")
    elif problem:
        yield about(problem, effect=_effect_on_listing(skill, listed_text))
    elif skill.unlisted == "no-description":
        yield about("no-description/unlisted")
    elif not facts["described"] and not facts["manual_only"]:
        yield about("no-description" if listed_text else "no-description/no-text", line=listed_text)
    if facts["empty_body"] and problem != "unclosed-frontmatter":
        yield about("empty-body")


def _effect_on_listing(skill: Skill, listed_text: str) -> str:
    if skill.unlisted == "no-description":
        return f"leaves `{skill.name}` out of its listing"
    if listed_text:
        return f'lists `{skill.name}` as "{listed_text}"'
    return f"has no text for `{skill.name}`"


def misspelt_frontmatter(survey: Survey) -> Iterator[Finding]:
    for skill in survey.skills:
        if skill.path and not is_inline(skill.path):
            for written, meant in misspelt_keys(skill.path).items():
                yield finding(
                    "misspelt-key", skill.path, names=[skill.name], written=written, meant=meant
                )


def misplaced_files(survey: Survey) -> Iterator[Finding]:
    """What lies in a folder of skills, looks meant to be one, and is not where skills are read."""
    loaded = _LoadedFiles(survey.skills)
    for folder in survey.discovery.folders:
        if os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK):
            yield finding("unreadable/folder", folder)
        for entry in entries(folder):
            name = entry.name.lower()
            if entry.path + os.sep + SKILL_FILE in loaded.paths:
                continue
            if os.path.isdir(entry.path):
                if name != SYNCED_FOLDER and not name.startswith("."):
                    yield from _folder_findings(entry.path, loaded)
            elif not os.path.exists(entry.path):
                yield _about_file("dead-link", entry.path)
            elif _looks_like_a_skill(name) and entry.path not in loaded:
                yield _loose_file(entry.path)


class _LoadedFiles:
    """The files of the skills that load. A link or a manifest may reach one by another path."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        self.paths = {skill.path for skill in skills if skill.path}
        self._identities = set(map(_identity, self.paths))

    def __contains__(self, path: str) -> bool:
        return _identity(path) in self._identities


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return path
    return status.st_dev, status.st_ino


def _folder_findings(folder: str, loaded: _LoadedFiles) -> Iterator[Finding]:
    skill_file = os.path.join(folder, SKILL_FILE)
    if os.path.exists(skill_file) or os.path.exists(os.path.join(folder, MANIFEST)):
        return
    misnamed = [entry for entry in entries(folder) if is_near_skill_file(entry.name)]
    if not os.access(folder, os.R_OK | os.X_OK):
        yield finding("unreadable/folder", folder, names=[os.path.basename(folder)])
    elif os.path.islink(skill_file):
        yield _about_file("dead-link", skill_file)
    elif misnamed:
        yield _about_file("wrong-file-name", misnamed[0].path, file=misnamed[0].name)
    elif missed := [f for f in _skill_files_below(folder, MAX_CATEGORY_DEPTH) if f not in loaded]:
        names = [_meant_name(file) for file in missed]
        yield finding(
            "category-folder",
            folder,
            names=names,
            files=missed,
            number=count(len(missed), "skill"),
            missed=_quoted(names),
            parent=os.path.dirname(folder),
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
    return shorten(", ".join(f"`{name}`" for name in names), 200)


def _looks_like_a_skill(file_name: str) -> bool:
    is_document = file_name.split(".")[0] in _NOT_SKILLS
    return file_name.endswith((".md", ".skill", ".zip")) and not is_document


def _loose_file(path: str) -> Finding:
    folder, file_name = os.path.split(path)
    name, extension = os.path.splitext(file_name)
    if name.lower() == "skill":
        name = "<name>"
    key = "loose-file" if extension.lower() == ".md" else "loose-file/archive"
    return _about_file(key, path, target=os.path.join(folder, name, SKILL_FILE))


def other_agents_folders(place: Place, survey: Survey) -> Iterator[Finding]:
    """Skills installed for other agents, which people expect Claude Code to see too."""
    loaded = _LoadedFiles(survey.skills)
    taken = {skill.name for skill in survey.skills}
    for base in sorted({place.home, place.cwd, git_root(place.cwd, Disk()) or place.cwd}):
        folder = os.path.join(base, ".agents", "skills")
        missed = [
            _meant_name(file)
            for file in _skill_files_below(folder, 1)
            if _meant_name(file) not in taken and file not in loaded
        ]
        if missed:
            config = place.config if base == place.home else os.path.join(base, ".claude")
            yield finding(
                "other-agents-folder",
                folder,
                names=missed,
                missed=_quoted(missed),
                target=os.path.join(config, "skills"),
            )
