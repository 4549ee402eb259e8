"""Running the checks of `tss check` on paths. It reads no settings and writes nothing."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.packages import Packages
from tss.common.progress import Progress
from tss.common.text import count
from tss.doctor import checks
from tss.doctor.codes import Finding
from tss.doctor.collisions import bare_name
from tss.doctor.survey import Survey
from tss.skill import Skill


def check_paths(
    paths: Sequence[str], against: Sequence[str], short: Callable[[str], str], progress: Progress
) -> tuple[list[Finding], str]:
    """The findings on `paths`, and a summary. Skills under `against` are only compared with."""
    files_read = itertools.count(1)
    packages = Packages(on_file=lambda: progress("Reading skills", next(files_read), 0))
    targets = _Targets([packages.add(path) for path in paths])
    for path in against:
        packages.add(path)

    progress("Checking files", 0, 0)
    findings: list[Finding] = []
    for package in packages.found:
        survey = Survey(package, short)
        findings += [found for check in checks.FILE_CHECKS for found in check(survey)]
    skills = [skill for package in packages.found for skill in package.skills]
    given = [skill for skill in skills if targets.hold(skill.path)]
    rivals = [skill for skill in _without_copies([*given, *skills]) if not targets.hold(skill.path)]
    together = Survey(Discovery(_without_copies(given)), short, rivals)
    comparisons = [*checks.RIVAL_CHECKS, *checks.AUTHOR_CHECKS]
    for done, check in enumerate(comparisons):
        progress("Checking descriptions", done, len(comparisons))
        findings += check(together)

    reported: dict[tuple[str, str, str], Finding] = {}
    for found in filter(_holds_anywhere, findings):
        if own := next(filter(targets.hold, (found.subject, *found.files)), None):
            # A link may have brought one file in twice.
            key = (found.code, os.path.realpath(own), found.message)
            reported.setdefault(key, replace(found, subject=own))
    checked = count(len({(skill.path, bare_name(skill.name)) for skill in given}), "skill")
    return list(reported.values()), f"Checked {checked}."


class _Targets:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)

    def hold(self, path: str | None) -> bool:
        """Whether the path is one of those given, or lies in one."""
        while path and path not in self._paths:
            parent = os.path.dirname(path)
            path = None if parent == path else parent
        return bool(path)


def _without_copies(skills: Iterable[Skill]) -> list[Skill]:
    """Several plugins may each ship the same skill. That is one skill, and not its own rival."""
    first: dict[tuple[str, str], Skill] = {}
    for skill in skills:
        first.setdefault((bare_name(skill.name), skill.description), skill)
    return list(first.values())


def _holds_anywhere(found: Finding) -> bool:
    """A `skills:` entry that fits nothing here may name a skill that its users install."""
    return found.code != "agent-skill-unresolved" or bool(found.names)
