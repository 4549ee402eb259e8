"""What discovery reports about a file or a plugin that Claude Code skips."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Problem:
    """Plain data. `tss.doctor.codes` has the words for each code."""

    code: str
    subject: str  # A path, or a plugin's key.
    details: dict[str, str] = field(default_factory=dict)  # The values that its message names.
