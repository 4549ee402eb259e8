"""`tss stats`."""

from typing import Annotated

import typer
from rich.cells import cell_len

from tss.agents.claude.paths import here
from tss.cli import loading
from tss.cli.arguments import Json
from tss.cli.columns import cut_in_the_middle, some_of
from tss.cli.console import (
    PROSE_COLUMNS,
    out,
    paragraph,
    print_json,
    print_lines,
    progress,
    waiting,
)
from tss.cli.stats_unused import print_unused, print_unused_json
from tss.cli.table import Column, Table
from tss.common.text import count, flatten
from tss.stats.activity import Activity, evidence_in_words, read_activity
from tss.stats.cost import estimated_tokens
from tss.stats.events import Kind
from tss.stats.figures import Share, Stats, as_json, gather
from tss.stats.subagents import SubagentCost

BARS = 10
NAMES = 5
_PLUGIN_COLUMNS = 28


def stats(
    unused: Annotated[
        bool, typer.Option("--unused", help="List what goes unused, and how to switch it off.")
    ] = False,
    json: Json = False,
) -> None:
    """Show what the listing costs, and which skills get used.

    Sizes are those of a conversation's first request. Use is read from Claude Code's own counts
    and its newest transcripts, on this machine. It changes nothing.
    """
    place = here()
    discovery = loading.skills_here(place).discovery
    with progress() as report:
        activity = read_activity(place, discovery.skills, report)
    if unused and json:
        print_unused_json(place, discovery, activity)
        return
    if unused:
        print_unused(place, discovery, activity)
        return
    with waiting("Working out what Claude reads"):
        found = gather(place, discovery, activity)
    if json:
        print_json(as_json(found))
        return
    _print_costs(found)
    if found.subagents.types:
        out.print()
        paragraph(_subagents_in_words(found.subagents))
    if found.shares:
        out.print()
        _print_shares(found.shares, found.costs[-1].window.label)
    out.print()
    _print_use(found)


def _print_costs(found: Stats) -> None:
    def row(label: str, numbers: list[int], style: str = "dim") -> None:
        out.print(f"{label:44}" + "".join(f"{number:>13,}" for number in numbers), style=style)

    costs, setup = found.costs, found.setup
    title = f"Characters in every request, {count(found.skills, 'skill')}"
    windows = "".join(f"{cost.window.label} window".rjust(13) for cost in costs)
    out.print(f"{title:44}{windows}", style="bold")
    row("  Without tss", [cost.stock.chars for cost in costs], style="")
    row("    skills left with no description", [len(cost.stock.dropped) for cost in costs])
    with_tss = "  With tss" if setup.installed else "  With tss, once installed"
    row(with_tss, [cost.total_chars for cost in costs], style="")
    additions = {
        "the rule to search": [cost.pointer_chars for cost in costs],
        "pinned, own and recent descriptions": [cost.favourites_chars for cost in costs],
        "growth of other tools' text": [cost.growth_chars for cost in costs],
    }
    if parts := {label: numbers for label, numbers in additions.items() if any(numbers)}:
        row("    the list of skills", [cost.listing_chars for cost in costs])
        for label, numbers in parts.items():
            row(f"    {label}", numbers)
    savings = [cost.saving_chars for cost in costs]
    row("  Saving", savings, style="green" if min(savings) > 0 else "yellow")
    row("    in tokens (an estimate)", [estimated_tokens(saving) for saving in savings])
    out.print()
    if setup.installed and not found.skills_off:
        paragraph(f"{setup.layer.in_words(setup.chosen)} {found.verdict}")
    else:
        paragraph(found.verdict)


def _subagents_in_words(cost: SubagentCost) -> str:
    types = count(cost.types, "subagent type")
    text = f"Apart from skills, your {types}: {cost.stock_chars:,} characters in every request"
    if cost.budget_applies:
        return f"{text}, and at most {cost.tss_chars:,} with `--agent-budget {cost.budget}`."
    if cost.budget:
        return f"{text}. `--agent-budget {cost.budget}` has no effect, since it needs the mod."
    return f"{text}. `tss install --agent-budget N` fits their descriptions into N."


def _print_shares(shares: list[Share], window: str) -> None:
    def cells(name: str, group: list[Share]) -> list[str]:
        return [
            cut_in_the_middle(flatten(name), _PLUGIN_COLUMNS),
            f"{sum(share.skills for share in group):,}",
            f"{sum(share.stock_chars for share in group):,}",
            f"{sum(share.tss_chars for share in group):,}",
        ]

    drawn = shares if len(shares) <= BARS + 1 else shares[:BARS]
    rows = [cells(share.plugin or f"({share.source})", [share]) for share in drawn]
    if rest := shares[len(drawn) :]:
        rows.append(cells(f"{len(rest):,} more", rest))
    numbers = [Column(heading, right=True) for heading in ("Skills", "Without tss", "With tss")]
    heading, *lines = Table([Column(f"Plugin, {window} window"), *numbers], rows).lines()

    solid, light = "█░" if out.encoding.startswith("utf") else "#-"
    room = min(out.width, PROSE_COLUMNS) - sum(cell_len(text) for text, _ in heading) - 2
    if room >= len("# kept  - saved"):
        heading += [(f"  {solid}", "cyan"), (" kept  ", ""), (light, "cyan"), (" saved", "")]
        scale = room / max(share.stock_chars for share in drawn)
        for line, share in zip(lines, drawn):
            whole = max(round(share.stock_chars * scale), 1)
            kept = min(round(share.tss_chars * scale), whole)
            line += [("  ", ""), (solid * kept + light * (whole - kept), "cyan")]
    print_lines([heading, *lines])


def _print_use(found: Stats) -> None:
    def line(label: str, text: str) -> None:
        paragraph(text or "none", label=label, label_style="bold", indent=12)

    activity = found.activity
    line("Most used", some_of([f"{name} ({n:,})" for name, n in found.most_used.items()], NAMES))
    if found.never_used:
        never = count(len(found.never_used), "skill")
        line("Never used", f"{never}. `tss stats --unused` shows what to switch off.")
    line("Searches", _followed_in_words(activity, "search"))
    line("Offers", _followed_in_words(activity, "offer"))
    paragraph(f"in {evidence_in_words(activity)}", indent=12, style="dim")


def _followed_in_words(activity: Activity, kind: Kind) -> str:
    shown, followed = activity.shown[kind], activity.followed[kind]
    if not shown:
        return ""
    return f"{followed:,} of {shown:,} led to the use of a skill ({followed / shown:.0%})"
