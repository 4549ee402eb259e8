"""Kept for pins.py."""

from dataclasses import dataclass

from tss.agents.claude.discovery import Discovery


@dataclass(frozen=True)
class Survey:
    discovery: Discovery
