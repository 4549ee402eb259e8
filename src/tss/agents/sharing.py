"""What the agents on one machine share: pins, mutes, and often the skills themselves."""

from __future__ import annotations

import os
from contextlib import suppress

from tss.agents.catalog import Catalog
from tss.agents.registry import AGENT_NAMES, agent_named
from tss.common.errors import TssError
from tss.store import marks


def other_agents(catalog: Catalog) -> list[Catalog]:
    """Those that tss is installed for."""
    agents = [agent_named(name) for name in AGENT_NAMES if name != catalog.agent.name]
    return [Catalog(agent, place=place) for agent in agents if (place := agent.installed_place())]


def inherit_marks(catalog: Catalog) -> None:
    """For an agent that got tss with no install, as by a plugin, and so has no preferences yet."""
    place = catalog.place
    for theirs in (other.preferences for other in other_agents(catalog)):
        if (theirs.pins or theirs.mutes) and not os.path.exists(place.preferences):
            with suppress(TssError):  # A read-only folder must not stop a conversation's start.
                marks.edit(place, "pins", place.preferences, add=theirs.pins)
                marks.edit(place, "mutes", place.preferences, add=theirs.mutes)
                catalog.read_marks_again()
