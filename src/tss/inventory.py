"""What a scan of the disk found, whichever agent it was for."""

from __future__ import annotations

from dataclasses import dataclass, field

from tss.common.problems import Problem
from tss.common.stamps import Watch
from tss.skill import Skill


@dataclass
class Inventory:
    skills: list[Skill] = field(default_factory=list)  # In order of precedence, losers included.
    watch: Watch = field(default_factory=Watch)  # What was read. A change there means a new scan.
    skipped: list[Problem] = field(default_factory=list)  # Files and plugins that do not load.
    # Why the user has left the model no way to load a skill, or "". Every skill is then `denied`.
    skills_off: str = ""
    subagents_without_skills: list[str] = field(default_factory=list)  # Types with no Skill tool.
