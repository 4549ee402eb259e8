"""`tss listing` and `tss stats`: what the model reads about skills, and what that costs."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Annotated, Optional

import typer

from tss.agents.catalog import Catalog, is_switched_off
from tss.agents.history import Activity, Kind
from tss.agents.reports import Carried, Cost, SubagentCost
from tss.cli import loading, stats_unused
from tss.cli.arguments import For, Json
from tss.cli.console import detail, err, out, paragraph, print_json, print_verbatim, some_of, table
from tss.common.text import count, printable, units
from tss.doctor.codes import from_problem
from tss.inventory import Inventory
from tss.stats import summary
from tss.stats.summary import basis_in_words, estimated_tokens, layer_in_words


@dataclass
class Share:
    """What one plugin, or one other source, takes of the listing on the largest window."""

    source: str
    plugin: Optional[str]
    skills: int = 0
    stock_chars: int = 0
    tss_chars: int = 0


class Stats:
    def __init__(self, catalog: Catalog, inventory: Inventory, activity: Activity) -> None:
        self.catalog = catalog
        self.activity = activity
        self.carried = catalog.agent.reporter().carried(catalog, inventory)
        self.skills_off = inventory.skills_off
        self.listed = summary.stock_skills(inventory)
        self.verdict = summary.verdict(catalog, self.carried.costs, inventory)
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
            "transcripts": summary.history_as_json(self.activity.history),
        }

    def _leads(self, kind: Kind) -> dict[str, int]:
        activity = self.activity
        return {"count": activity.shown[kind], "led_to_invocation": activity.followed[kind]}


def listing(agent: For = "claude", json: Json = False) -> None:
    """Print what the model reads about skills here."""
    catalog, inventory = loading.skills_here(agent)
    carried = catalog.agent.reporter().carried(catalog, inventory)
    if json:
        print_json(
            {
                "text": carried.text,
                "chars": units(carried.text),
                "layer": carried.layer if carried.installed else "none",
                "measured": bool(carried.measured_at),
                "budget": catalog.preferences.budget,
                "described": list(carried.described),
            }
        )
        return
    if carried.text:
        print_verbatim(printable(carried.text))
    if inventory.skills_off:
        paragraph(f"The model reads nothing about skills: {inventory.skills_off}.", console=err)
    elif not carried.installed or is_switched_off():
        cause = "TSS_OFF is set" if carried.installed else "tss is not installed"
        paragraph(f"{cause}, so this predicts {catalog.agent.title}'s own listing.", console=err)
    else:
        paragraph(_status_in_words(catalog, carried), console=err)


def _status_in_words(catalog: Catalog, carried: Carried) -> str:
    """Whether the listing is fitted, why not, and how that is known."""
    if not carried.problem:
        return f"{layer_in_words(catalog, carried)} {basis_in_words(carried)}"
    finding = from_problem(carried.problem)
    return f"{finding.message} {basis_in_words(carried)} {finding.remedy}"


def stats(
    unused: Annotated[
        bool, typer.Option("--unused", help="Say what to put away, and how.")
    ] = False,
    agent: For = "claude",
    json: Json = False,
) -> None:
    """Show what the listing costs, and which skills get used."""
    catalog, inventory = loading.skills_here(agent)
    activity = loading.activity_of(catalog, inventory)
    if unused:
        stats_unused.report(catalog, inventory, activity, json=json)
        return
    found = Stats(catalog, inventory, activity)
    if json:
        print_json(found.as_json())
        return
    _print_costs(found)
    if found.carried.subagents.types:
        out.print()
        paragraph(_subagents_in_words(found.carried.subagents))
    if shares := found.shares():
        out.print()
        numbers, window = ["Skills", "Without tss", "With tss"], found.carried.costs[-1].window
        rows = [
            _row(each.plugin or f"({each.source})", [each.skills, each.stock_chars, each.tss_chars])
            for each in shares
        ]
        table([f"Plugin, {window} window", *numbers], rows, right=numbers)
    out.print()
    _print_use(found)


def _row(label: str, numbers: list[int]) -> list[str]:
    return [label, *(f"{number:,}" for number in numbers)]


def _print_costs(found: Stats) -> None:
    costs, installed = found.carried.costs, found.carried.installed
    with_tss = "With tss" if installed else "With tss, once installed"
    rows = [
        _row("Without tss", [cost.stock_chars for cost in costs]),
        _row(with_tss, [cost.total_chars for cost in costs]),
        _row("Saving", [cost.saving_chars for cost in costs]),
        _row("Saving in tokens (an estimate)", [estimated_tokens(c.saving_chars) for c in costs]),
    ]
    windows = [f"{cost.window} window" for cost in costs]
    title = f"Characters in every request, {count(len(found.listed), 'skill')}"
    table([title, *windows], rows, right=windows)
    out.print()
    if (last := costs[-1]).listing_chars < last.total_chars:
        rest = f"{last.total_chars - last.listing_chars:,} for tools and a hook's note"
        paragraph(f"With tss: {last.listing_chars:,} for the listing, and {rest}.")
    if installed and not found.skills_off:
        paragraph(_status_in_words(found.catalog, found.carried))
    paragraph(found.verdict)


def _subagents_in_words(cost: SubagentCost) -> str:
    types = count(cost.types, "subagent type")
    text = f"Apart from skills, your {types}: {cost.stock_chars:,} characters in every request"
    if cost.budget_applies:
        return f"{text}, and at most {cost.tss_chars:,} with `--agent-budget {cost.budget}`."
    if cost.budget:
        return f"{text}. `--agent-budget {cost.budget}` has no effect, since it needs the mod."
    return f"{text}. `tss install --agent-budget N` fits their descriptions into N."


def _print_use(found: Stats) -> None:
    most_used = [f"{name} ({uses:,})" for name, uses in found.most_used.items()]
    detail("Most used", some_of(most_used))
    if never := len(found.never_used):
        advice = f"{found.catalog.command('stats --unused')} shows what to put away."
        detail("Never used", f"{count(never, 'skill')}. {advice}")
    detail("Searches", _followed_in_words(found.activity, "search"))
    detail("Offers", _followed_in_words(found.activity, "offer"))
    detail("Counted in", summary.history_in_words(found.activity.history))


def _followed_in_words(activity: Activity, kind: Kind) -> str:
    return f"{activity.shown[kind]:,}, of which {activity.followed[kind]:,} led to a skill's use"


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
