"""Old names, kept until their last caller has moved."""

from __future__ import annotations

from tss.agents.claude.plugins import Plugin


def disabled_plugins(_place: object) -> list[Plugin]:
    return []
