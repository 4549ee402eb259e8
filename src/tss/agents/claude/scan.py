"""Old names, kept until their last caller has moved."""

from __future__ import annotations

from tss.agents.claude.disk import SKILL_FILE

__all__ = ["SKILL_FILE"]
