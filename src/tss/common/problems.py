"""What an agent's package reports to doctor: a fault of a file, a plugin or a setting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Problem:
    """Plain data. `tss.doctor.codes` has the words for each code."""

    code: str
    subject: str  # A path, or a plugin's key.
    details: Mapping[str, object] = field(default_factory=dict)  # The values that its words name.
    # `tss doctor NAME` shows it for these skills, and for the one that its subject was meant to be.
    names: Sequence[str] = ()
    files: Sequence[str] = ()  # Its files, where the subject is a folder of them.
