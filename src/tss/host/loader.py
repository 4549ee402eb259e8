"""Turning the files that were found into skills, with the names and text that the host gives."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from tss.host import frontmatter
from tss.host.cleanup import as_listed
from tss.host.disk import Disk
from tss.host.problems import Problem
from tss.host.scan import File
from tss.skill import Facts, Skill, Source

Reader = Callable[[str, int], Facts]

SYNCED_FOLDER = "synced"
SYNCED_PREFIX = "anthropic-skills"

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
    """Collects what discovery learns on the way: what it read, and what the host skips."""

    disk: Disk
    read: Reader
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
        """The skill in `file`. `fallback` is the host's text for a file that has none."""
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
        real = os.path.realpath(path)
        rivals = set(earlier) - self._open_to_plugins if skill.source == "plugin" else earlier
        first = next((other for other in rivals if os.path.realpath(other) == real), None)
        if first is None:
            earlier.append(path)
        else:
            shadow(skill, first)

    def local(
        self, files: Iterable[File], source: Source, *, commands: bool = False
    ) -> list[Skill]:
        """Skills or commands outside plugins."""
        limit_bytes = frontmatter.MAX_FILE_BYTES if commands else frontmatter.MAX_SKILL_BYTES
        fallback = "Custom command" if commands else "Skill"
        skills = []
        for file in files:
            lowered = file.name.lower()
            if lowered.partition(":")[0] == SYNCED_PREFIX or (
                not commands and lowered.rstrip(". ") == SYNCED_FOLDER
            ):
                self.skip(file.path, "reserved-name")
                continue
            facts = self.facts(file, limit_bytes)
            skill = facts and self.skill(file.name, source, file, facts, fallback)
            if not (facts and skill):
                continue
            if commands or source == "project":
                self._open_to_plugins.add(file.path)
            if not commands:
                own = facts["name"]
                if own and not f":{file.name}".endswith(f":{own}") and is_alias(own):
                    skill.alias = own
                if facts["conditional"]:  # The host does not know it until a file matches.
                    skill.unlisted, skill.user_invocable = skill.unlisted or "conditional", False
            skills.append(skill)
        return skills


def shadow(skill: Skill, winner_path: str) -> None:
    skill.unlisted, skill.shadowed_by, skill.user_invocable = "shadowed", winner_path, False
