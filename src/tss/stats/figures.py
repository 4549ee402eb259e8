"""The figures of `tss stats`, as plain records and as JSON."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, dataclass

from tss.agents.catalog import Catalog
from tss.agents.history import Activity, Kind
from tss.agents.reports import Carried, Cost
from tss.common.text import units
from tss.inventory import Inventory
from tss.stats.summary import estimated_tokens, history_as_json, stock_skills, verdict


@dataclass
class Share:
    """What one plugin, or one other source, takes of the listing on the largest window."""

    source: str
    plugin: str | None
    skills: int = 0
    stock_chars: int = 0
    tss_chars: int = 0


class Stats:
    def __init__(self, catalog: Catalog, inventory: Inventory, activity: Activity) -> None:
        self.catalog = catalog
        self.activity = activity
        self.carried = catalog.agent.carried(catalog, inventory)
        self.skills_off = inventory.skills_off
        self.listed = stock_skills(inventory)
        self.verdict = verdict(catalog, self.carried.costs, inventory)
        uses = {s.name: activity.skills[s.name].times for s in inventory.skills if not s.stub}
        used = sorted(filter(uses.get, uses), key=lambda name: (-uses[name], name))
        self.most_used = {name: uses[name] for name in used}
        own = [skill.name for skill in self.listed if skill.source != "builtin"]
        self.never_used = sorted(name for name in own if not uses[name])

    def shares(self) -> list[Share]:
        with_tss = _chars_by_skill(self.carried)
        shares: dict[tuple[str, str], Share] = {}
        for skill in sorted(self.listed, key=lambda skill: (skill.source, skill.plugin)):
            new = Share(skill.source, skill.plugin or None)
            share = shares.setdefault((skill.source, skill.plugin), new)
            share.skills += 1
            share.stock_chars += self.carried.costs[-1].stock_by_skill.get(skill.name, 0)
            share.tss_chars += with_tss[skill.name]
        return sorted(shares.values(), key=lambda share: -share.stock_chars)

    def as_json(self) -> dict[str, object]:
        return {
            "installed": self.carried.installed,
            "layer": self.carried.layer,
            "measured": bool(self.carried.measured_at),
            "budget": self.catalog.preferences.budget,
            "skills_off": self.skills_off or None,
            "skills": len(self.listed),
            "windows": list(map(_cost_as_json, self.carried.costs)),
            "verdict": self.verdict,
            "subagents": asdict(self.carried.subagents),
            "by_plugin": list(map(asdict, self.shares())),
            "most_used": [{"name": name, "uses": uses} for name, uses in self.most_used.items()],
            "never_used": self.never_used,
            "searches": self._leads("search"),
            "offers": self._leads("offer"),
            "transcripts": history_as_json(self.activity.history),
        }

    def _leads(self, kind: Kind) -> dict[str, int]:
        activity = self.activity
        return {"count": activity.shown[kind], "led_to_invocation": activity.followed[kind]}


def _chars_by_skill(carried: Carried) -> defaultdict[str, int]:
    """A skill has lines of its own, or a place in a line of names."""
    chars: defaultdict[str, int] = defaultdict(int)
    lines = carried.costs[-1].listing.split("\n")
    if carried.layer != "mod":  # A hook's note has more.
        lines += carried.planned.text.split("\n")
    for line in lines:
        chars[line.removeprefix("- ").partition(": ")[0].partition(" (")[0]] += units(line) + 1
    for name in carried.planned.named:
        chars[name] = chars[name] or units(name.partition(":")[2] or name) + len(", ")
    return chars


def _cost_as_json(cost: Cost) -> dict[str, object]:
    return {
        "window": cost.window,
        "budget_chars": cost.budget_chars,
        "stock": {
            "listing_chars": cost.stock_chars,
            "descriptions_dropped": len(cost.stock_dropped),
            "estimated_tokens": estimated_tokens(cost.stock_chars),
        },
        "tss": {
            "listing_chars": cost.listing_chars,
            "pointer_chars": cost.pointer_chars,
            "favourites_chars": cost.favourites_chars,
            "tool_growth_chars": cost.tool_chars,
            "total_chars": cost.total_chars,
            "estimated_tokens": estimated_tokens(cost.total_chars),
        },
        "saving_chars": cost.saving_chars,
    }
