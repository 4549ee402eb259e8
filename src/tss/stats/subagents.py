"""What the list of subagent types costs in every request."""

from __future__ import annotations

from dataclasses import dataclass

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.listing import AgentListing
from tss.common.text import units
from tss.context.agents import fitted
from tss.stats.cost import Setup


@dataclass(frozen=True)
class SubagentCost:
    """Of the types that the user and plugins have added. Only Claude Code knows its own."""

    types: int
    stock_chars: int
    tss_chars: int  # At most: the built-in types take their share of a budget too.
    budget: int  # `--agent-budget`. 0 when it is off.
    budget_applies: bool  # Only the mod can apply it.


def subagent_cost(discovery: Discovery, setup: Setup) -> SubagentCost:
    lines = [agent.line for agent in discovery.agents if agent.source != "builtin"]
    text = "\n".join(["", *lines])  # With an empty heading.
    budget = setup.chosen.agent_budget
    applies = budget > 0 and _mod_runs(setup)
    with_tss = fitted(AgentListing(text), budget) if applies else text
    return SubagentCost(len(lines), units(text), units(with_tss), budget, applies)


def _mod_runs(setup: Setup) -> bool:
    """Under `--cap N` or `--no-listing` it leaves the skills alone, but still fits this list."""
    chosen = setup.chosen
    if chosen.mod and not chosen.wants_fitted_listing:
        return setup.layer.name != "none"
    return setup.layer.name == "mod"
