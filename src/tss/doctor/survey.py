"""What a check of skills is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tss.agents.claude.access import origin
from tss.agents.claude.discovery import Discovery
from tss.skill import Skill


@dataclass(frozen=True)
class Survey:
    """Skills that load together: those of a working folder, or of a package under `tss check`."""

    discovery: Discovery
    short: Callable[[str], str]  # A path as a message should write it.
    rivals: Sequence[Skill] = ()  # Further skills, which are only compared with.

    @property
    def skills(self) -> list[Skill]:
        return self.discovery.skills

    def origin(self, skill: Skill) -> str:
        return origin(skill, self.short)
