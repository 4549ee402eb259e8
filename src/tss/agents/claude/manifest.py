"""Old names, kept until their last caller has moved."""

from __future__ import annotations

from tss.agents.claude.plugins import CATALOGUE, MANIFEST

__all__ = ["CATALOGUE", "MANIFEST"]
