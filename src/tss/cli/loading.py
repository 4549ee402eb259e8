"""Getting the skills for a command, with progress when that takes a while."""

from __future__ import annotations

import os

from tss.agents.catalog import Catalog
from tss.agents.history import Activity
from tss.agents.registry import AGENT_NAMES, DEFAULT_AGENT, agent_named
from tss.cli import console
from tss.inventory import Inventory
from tss.store import uses


def agents_with_tss() -> list[str]:
    """Those that tss is installed for or keeps pins for, else the default. A search is no sign."""
    names = []
    for agent in map(agent_named, AGENT_NAMES):
        if agent.has_tss(agent.place()) or os.path.exists(agent.place().preferences):
            names.append(agent.name)
    return names or [DEFAULT_AGENT]


def skills_here(agent: str = DEFAULT_AGENT) -> tuple[Catalog, Inventory]:
    """Of the conversation that runs this command, or else of the working folder."""
    catalog = Catalog.of_this_shell(agent_named(agent))
    with console.progress() as progress:
        return catalog, catalog.refresh(progress).inventory


def activity_of(catalog: Catalog, inventory: Inventory) -> Activity:
    with console.progress() as progress:
        history = catalog.agent.reporter().history(catalog.place, progress)
    counted = uses.total(catalog.place, catalog.agent.uses(catalog.place))
    return Activity(history, inventory.skills, counted)


def how_to_get_skills(catalog: Catalog) -> str:
    example = os.path.join(catalog.place.config, "skills", "<name>", "SKILL.md")
    return f"Write one in {catalog.place.short(example)}, or install a plugin that has some."
