"""Getting a fresh catalogue for a command, with progress when that takes a while."""

from __future__ import annotations

import os

from tss.cli import console
from tss.host.place import Place
from tss.store.refresh import Catalogue, load


def catalogue(place: Place, *, trust_cache: bool = True) -> Catalogue:
    with console.progress() as progress:
        return load(place, progress=progress, trust_cache=trust_cache)


def how_to_get_skills(place: Place) -> str:
    example = place.short(os.path.join(place.config, "skills", "<name>", "SKILL.md"))
    return f"Write one in {example}, or type /plugin in Claude Code to install some."
