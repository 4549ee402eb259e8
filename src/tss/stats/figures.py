"""The figures of `tss stats`, as plain records and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from tss.agents.claude.discovery import Discovery
from tss.place import Place
from tss.skill import Skill
from tss.stats.activity import Activity, evidence_as_json
from tss.stats.cost import Cost, Setup, costs, estimated_tokens, listed_skills, setup_here
from tss.stats.events import Kind
from tss.stats.subagents import SubagentCost, subagent_cost
from tss.stats.summary import verdict


@dataclass(frozen=True)
class Share:
    """What one plugin, or one other source, takes of the listing on the largest window."""

    source: str
    plugin: str | None
    skills: int
    stock_chars: int
    tss_chars: int


@dataclass(frozen=True)
class Stats:
    setup: Setup
    skills: int
    skills_off: str  # Why the user's own settings leave Claude no Skill tool, or "".
    costs: list[Cost]
    verdict: str
    subagents: SubagentCost
    shares: list[Share]
    most_used: dict[str, int]
    never_used: list[str]
    activity: Activity


def gather(place: Place, discovery: Discovery, activity: Activity) -> Stats:
    setup = setup_here(place, discovery)
    found = costs(place, discovery, setup.chosen, setup.layer)
    listed = listed_skills(discovery)
    uses = {s.name: activity.skills[s.name].times for s in discovery.skills if not s.stub}
    used = sorted((name for name in uses if uses[name]), key=lambda name: (-uses[name], name))
    said = verdict(found, listed)
    if discovery.skills_off:
        said = f"Claude can run no skill here, with or without tss: {discovery.skills_off}."
    return Stats(
        setup=setup,
        skills=len(listed),
        skills_off=discovery.skills_off,
        costs=found,
        verdict=said,
        subagents=subagent_cost(discovery, setup),
        shares=_shares(listed, found[-1]),
        most_used={name: uses[name] for name in used},
        never_used=sorted(s.name for s in listed if s.source != "builtin" and not uses[s.name]),
        activity=activity,
    )


def _shares(listed: Sequence[Skill], cost: Cost) -> list[Share]:
    groups = defaultdict(list)
    for skill in listed:
        groups[skill.source, skill.plugin].append(skill.name)
    shares = [
        Share(
            source,
            plugin or None,
            len(names),
            sum(cost.stock_chars_of(name) for name in names),
            sum(cost.chars_by_skill.get(name, 0) for name in names),
        )
        for (source, plugin), names in sorted(groups.items())
    ]
    return sorted(shares, key=lambda share: -share.stock_chars)


def as_json(stats: Stats) -> dict[str, object]:
    def window(cost: Cost) -> dict[str, object]:
        return {
            "window": cost.window.label,
            "budget_chars": cost.budget_chars,
            "stock": {
                "listing_chars": cost.stock.chars,
                "descriptions_dropped": len(cost.stock.dropped),
                "estimated_tokens": estimated_tokens(cost.stock.chars),
            },
            "tss": {
                "listing_chars": cost.listing_chars,
                "pointer_chars": cost.pointer_chars,
                "favourites_chars": cost.favourites_chars,
                "tool_growth_chars": cost.growth_chars,
                "total_chars": cost.total_chars,
                "estimated_tokens": estimated_tokens(cost.total_chars),
            },
            "saving_chars": cost.saving_chars,
        }

    def leads(kind: Kind) -> dict[str, int]:
        activity = stats.activity
        return {"count": activity.shown[kind], "led_to_invocation": activity.followed[kind]}

    return {
        "installed": stats.setup.installed,
        "layer": stats.setup.layer.name,
        "budget": stats.setup.chosen.budget,
        "skills_off": stats.skills_off or None,
        "skills": stats.skills,
        "windows": [window(cost) for cost in stats.costs],
        "verdict": stats.verdict,
        "subagents": asdict(stats.subagents),
        "by_plugin": [asdict(share) for share in stats.shares],
        "most_used": [{"name": name, "uses": uses} for name, uses in stats.most_used.items()],
        "never_used": stats.never_used,
        "searches": leads("search"),
        "offers": leads("offer"),
        "transcripts": evidence_as_json(stats.activity),
    }
