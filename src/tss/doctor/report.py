"""Arranging findings for a person: what they can fix comes first, and the rest is counted."""

from __future__ import annotations

import math
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import is_inside
from tss.agents.claude.loader import SYNCED_PREFIX
from tss.doctor.codes import Finding
from tss.place import Place

# With its headings and its summary, a report then fits in 60 lines of 80 columns.
WARNING_LINES = 36
FOLDED_LINES = 12
_TEXT_COLUMNS = 60  # What a wrapped line holds at 80 columns, when it has paths in it.


@dataclass
class Group:
    """The findings of one level and code."""

    shown: list[Finding]
    more: int = 0  # How many are left out.


@dataclass(frozen=True)
class Folded:
    """Findings of one code, in files that are not the user's to edit."""

    code: str
    by_owner: Counter[str]


@dataclass(frozen=True)
class Report:
    groups: list[Group]
    folded: list[Folded]

    @property
    def is_complete(self) -> bool:
        return not self.folded and not any(group.more for group in self.groups)


def in_full(findings: Sequence[Finding]) -> Report:
    return Report([Group(same) for same in _by_code(findings)], folded=[])


def in_brief(findings: Sequence[Finding], owners: Owners) -> Report:
    own = []
    folded: dict[str, Counter[str]] = defaultdict(Counter)
    for finding in findings:
        if owner := owners.of(finding):
            folded[finding.code][owner] += 1
        else:
            own.append(finding)
    return Report(_fitted(_by_code(own)), _folded_lines(folded))


def _by_code(findings: Sequence[Finding]) -> list[list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.level, finding.code].append(finding)
    return list(groups.values())


def _fitted(groups: list[list[Finding]]) -> list[Group]:
    """Every error and the first of each code, then one more of each in turn while there is room."""
    shown = [len(group) if group[0].level == "error" else 1 for group in groups]
    room = WARNING_LINES - sum(_lines(group[0]) + 2 for group in groups)
    for position in range(1, WARNING_LINES):
        for index, group in enumerate(groups):
            if shown[index] == position < len(group) and _lines(group[position]) <= room:
                room -= _lines(group[position])
                shown[index] += 1
    return [Group(group[:number], len(group) - number) for group, number in zip(groups, shown)]


def _lines(finding: Finding) -> int:
    texts = (finding.subject, finding.message, finding.remedy)
    return sum(math.ceil(len(text) / _TEXT_COLUMNS) for text in texts)


def _folded_lines(folded: dict[str, Counter[str]]) -> list[Folded]:
    """A line for each code and owner or, where those are too many, for each code."""
    if sum(map(len, folded.values())) > FOLDED_LINES:
        return [Folded(code, by_owner) for code, by_owner in folded.items()]
    return [
        Folded(code, Counter({owner: number}))
        for code, by_owner in folded.items()
        for owner, number in by_owner.most_common()
    ]


class Owners:
    """Who a file belongs to: a plugin, an administrator or claude.ai. "" stands for the user."""

    def __init__(self, place: Place, discovery: Discovery) -> None:
        self._user_skills = os.path.join(place.config, "skills")
        self._folders = {plugin.root: plugin.name for plugin in discovery.plugins}
        # Several plugins may share a folder, and then only the skill tells whose a file is.
        self._files = {skill.path: skill.plugin for skill in discovery.skills if skill.plugin}
        self._files.update({s.path: "managed" for s in discovery.skills if s.source == "managed"})
        self._synced = {s.path for s in discovery.skills if s.name.startswith(SYNCED_PREFIX + ":")}

    def of(self, finding: Finding) -> str:
        """The owner of the finding's subject, or "" if the user can fix it in any of its files."""
        if all(map(self._of_file, finding.files)):
            return self._of_file(finding.subject)
        return ""

    def _of_file(self, path: str) -> str:
        if path in self._synced:
            return "claude.ai"
        if is_inside(path, self._user_skills):  # A plugin that lies here is the user's own.
            return ""
        if path in self._files:
            return self._files[path]
        return next((name for root, name in self._folders.items() if is_inside(path, root)), "")
