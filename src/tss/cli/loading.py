"""Getting the skills for a command, with progress when that takes a while."""

from __future__ import annotations

import os

from tss.cli import console
from tss.place import Place
from tss.store.refresh import Refreshed, refresh, repair


def skills_here(place: Place) -> Refreshed:
    with console.progress() as progress:
        return refresh(place, progress=progress)


def checked_skills_here(place: Place) -> Refreshed:
    """For a command that could not start again on meeting damage in the cache."""
    with console.progress() as progress:
        return repair(place, progress=progress)


def how_to_get_skills(place: Place) -> str:
    example = place.short(os.path.join(place.config, "skills", "<name>", "SKILL.md"))
    return f"Write one in {example}, or type /plugin in Claude Code to install some."
