"""Turning the files that were found into skills, with the names and text that Claude Code gives."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tss import frontmatter
from tss.agents.claude import project, scan
from tss.agents.claude.disk import Disk, is_inside
from tss.agents.claude.listed_text import as_listed
from tss.agents.claude.naming import shadow
from tss.agents.claude.scan import File
from tss.agents.claude.skill_locations import SYNCED_FOLDER, Folder
from tss.common.problems import Problem
from tss.common.text import folded
from tss.skill import Facts, Skill, Source

Reader = Callable[[str, int], Facts]

SYNCED_PREFIX = "anthropic-skills"

_UNREAD = "(an unread link)"
_ORDINARY_NAME = re.compile(r"[\w.-]+(?::[\w.-]+)?", re.ASCII)
_ALIAS = re.compile(r"[\w.:-]{1,256}")


def _is_well_formed(name: str) -> bool:
    if _ORDINARY_NAME.fullmatch(name):
        return True
    parts = name.split(":")
    is_tidy = all(part == " ".join(part.split()) for part in parts) and parts[0] and parts[-1]
    return bool(is_tidy) and as_listed(name) == name


def is_alias(name: str) -> bool:
    return bool(_ALIAS.fullmatch(name)) and _is_well_formed(name)


@dataclass
class Loader:
    """Collects what discovery learns on the way: what it read, and what Claude Code skips."""

    disk: Disk
    read: Reader
    home: str = ""
    skipped: list[Problem] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    _first_paths: dict[int, list[str]] = field(default_factory=dict)  # By inode.
    # Commands, and a project's skills. A plugin may list the same file again.
    _open_to_plugins: set[str] = field(default_factory=set)

    def skip(self, path: str, code: str) -> None:
        self.skipped.append(Problem(code, path))

    def facts(self, file: File, limit_bytes: int = frontmatter.MAX_FILE_BYTES) -> Facts | None:
        facts = self.read(file.path, file.stamp)
        problem = "file-too-large" if facts["size_bytes"] > limit_bytes else facts["problem"]
        if problem in frontmatter.SKIPPING_PROBLEMS:
            self.skip(file.path, problem)
            return None
        return facts

    def skill(
        self, name: str, source: Source, file: File, facts: Facts, fallback: str
    ) -> Skill | None:
        """The skill in `file`. `fallback` is Claude Code's text for a file that has none."""
        if not _is_well_formed(name):
            self.skip(file.path, "bad-name")
            return None
        listed = facts["summary"] or fallback
        if facts["when_to_use"]:
            listed += " - " + facts["when_to_use"]
        skill = Skill(name, source, facts["description"] or fallback, listed, file.path, file.stamp)
        skill.facts = facts
        needs = {
            "allowed-tools": facts["allowed_tools"],
            "compatibility": facts["compatibility"],
            "argument-hint": facts["argument_hint"],
        }
        skill.needs = {key: value for key, value in needs.items() if value}
        skill.user_invocable = facts["user_invocable"]
        if facts["manual_only"]:
            skill.unlisted = "manual-only"
        if file.inode in self._first_paths:
            self._compare_with_earlier(skill, file.path, self._first_paths[file.inode])
        elif file.inode is not None:
            self._first_paths[file.inode] = [file.path]
        return skill

    def _compare_with_earlier(self, skill: Skill, path: str, earlier: list[str]) -> None:
        """One real file is one skill. Hard links count as separate files."""
        rivals = earlier
        if skill.source == "plugin":
            rivals = [other for other in earlier if other not in self._open_to_plugins]
        first = next((other for other in rivals if _is_same_file(path, other)), None)
        if first is None:
            earlier.append(path)
        else:
            shadow(skill, first)

    def skills(self, folder: Folder) -> list[Skill]:
        """The skills in a folder outside plugins."""
        if folder.path in self.folders or not self.disk.note(folder.path):
            return []
        self.folders.append(folder.path)
        files, unread = self._set_links_aside(folder, scan.skill_files(self.disk, folder.path))
        return unread + self.skills_from(files, folder.source)

    def skills_from(self, files: list[File], source: Source) -> list[Skill]:
        skills = []
        for file in files:
            lowered = file.name.lower()
            if _is_reserved(lowered) or lowered.rstrip(". ") == SYNCED_FOLDER:
                self.skip(file.path, "reserved-name")
                continue
            facts = self.facts(file)
            skill = facts and self.skill(file.name, source, file, facts, "Skill")
            if not (facts and skill):
                continue
            if source == "project":
                self._open_to_plugins.add(file.path)
            own = facts["name"]
            if own and not f":{file.name}".endswith(f":{own}") and is_alias(own):
                skill.alias = own
            if facts["conditional"]:  # Claude Code does not know it until a file matches.
                skill.unlisted = skill.unlisted or "conditional"
                skill.user_invocable = False
            skills.append(skill)
        return skills

    def commands(self, folder: Folder) -> list[Skill]:
        """The commands under a folder outside plugins."""
        files = scan.command_files(self.disk, folder.path, self.skipped)
        files, unread = self._set_links_aside(folder, files)
        return unread + self.commands_from(files, folder.source)

    def commands_from(self, files: list[File], source: Source) -> list[Skill]:
        commands = []
        for file in files:
            if _is_reserved(file.name.lower()):
                self.skip(file.path, "reserved-name")
                continue
            facts = self.facts(file)
            command = facts and self.skill(file.name, source, file, facts, "Custom command")
            if command:
                self._open_to_plugins.add(file.path)
                commands.append(command)
        return commands

    def synced_skills(self, folder: str) -> list[Skill]:
        skills = []
        for file in scan.skill_files(self.disk, folder):
            name, facts = f"{SYNCED_PREFIX}:{file.name}", self.facts(file)
            if skill := facts and self.skill(name, "user", file, facts, "Skill"):
                skills.append(skill)
        return skills

    def _set_links_aside(self, folder: Folder, files: list[File]) -> tuple[list[File], list[Skill]]:
        """The files to read, and a bare name for each link that may lead to a private file.

        Claude Code loads those too. Having a record keeps their text from coming in by its listing.
        """
        if folder.source != "project" or not files:
            return files, []
        boundary = project.boundary(folder.path, self.home, self.disk)
        all_linked = not is_inside(os.path.realpath(folder.path), boundary)
        safe, unread = [], []
        for file in files:
            if not (file.linked or all_linked) or _is_skill_text(file.path, boundary):
                safe.append(file)
                continue
            self.skip(file.path, "link-to-other-file")
            if _is_well_formed(file.name):
                unread.append(Skill(file.name, "project", _UNREAD, _UNREAD))
        return safe, unread


def _is_reserved(lowered_name: str) -> bool:
    return lowered_name.partition(":")[0] == SYNCED_PREFIX


def _is_skill_text(link: str, boundary: str) -> bool:
    """Whether a link leads to the project's own Markdown, or to a skill or command elsewhere."""
    target = os.path.realpath(link)
    *folders, name = target.split(os.sep)
    if not name.lower().endswith(".md"):
        return False
    return is_inside(target, boundary) or name == scan.SKILL_FILE or "commands" in folders


def _is_same_file(one: str, other: str) -> bool:
    """For two paths to one inode. Some disks ignore letter case, so folders go by identity."""
    folder, name = os.path.split(os.path.realpath(one))
    other_folder, other_name = os.path.split(os.path.realpath(other))
    return folded(name) == folded(other_name) and project.is_same_folder(folder, other_folder)
