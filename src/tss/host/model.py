"""The records that discovery hands to the rest of tss."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from tss.common.stamps import Watch
from tss.skill import Skill


@dataclass(frozen=True)
class Finding:
    """Something wrong, as `tss doctor` reports it."""

    level: Literal["error", "warning"]
    code: str
    subject: str  # The file, where there is one.
    message: str
    remedy: str


@dataclass
class Discovery:
    skills: list[Skill] = field(default_factory=list)  # In the host's order, losers included.
    watch: Watch = field(default_factory=Watch)
    folders: list[str] = field(default_factory=list)  # Every folder of skills that was read.
    skipped: list[Finding] = field(default_factory=list)  # Files and plugins that do not load.
