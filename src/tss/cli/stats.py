"""`tss stats`."""

from typing import Annotated

import typer

from tss.agents.history import Activity, Kind
from tss.agents.reports import SubagentCost
from tss.cli import loading, stats_unused
from tss.cli.arguments import For, Json
from tss.cli.columns import some_of
from tss.cli.console import out, paragraph, print_json, table
from tss.cli.listing import status_in_words
from tss.common.text import count
from tss.stats.figures import Share, Stats
from tss.stats.summary import estimated_tokens, history_in_words

MOST_PLUGINS = 10
MOST_NAMES = 5


def stats(
    unused: Annotated[
        bool, typer.Option("--unused", help="List what goes unused, and how to put it away.")
    ] = False,
    agent: For = "claude",
    json: Json = False,
) -> None:
    """Show what the listing costs, and which skills get used.

    Sizes are those of the last conversation's first request, or else a prediction. Use is read
    from the counts and the newest transcripts on this machine. It changes nothing.
    """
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
        _print_shares(shares, found.carried.costs[-1].window)
    out.print()
    _print_use(found)


def _print_costs(found: Stats) -> None:
    def row(label: str, numbers: list[int], style: str = "dim") -> None:
        out.print(f"{label:44}" + "".join(f"{number:>13,}" for number in numbers), style=style)

    costs, installed = found.carried.costs, found.carried.installed
    title = f"Characters in every request, {count(len(found.listed), 'skill')}"
    windows = "".join(f"{cost.window} window".rjust(13) for cost in costs)
    out.print(f"{title:44}{windows}", style="bold")
    row("  Without tss", [cost.stock_chars for cost in costs], style="")
    row("    skills left with no description", [len(cost.stock_dropped) for cost in costs])
    with_tss = "  With tss" if installed else "  With tss, once installed"
    row(with_tss, [cost.total_chars for cost in costs], style="")
    parts = {
        "the list of skills": [cost.listing_chars for cost in costs],
        "the rule to search": [cost.pointer_chars for cost in costs],
        "pinned, own and recent descriptions": [cost.favourites_chars for cost in costs],
        "tool definitions": [cost.tool_chars for cost in costs],
    }
    for label, numbers in parts.items():
        if any(numbers):
            row(f"    {label}", numbers)
    savings = [cost.saving_chars for cost in costs]
    row("  Saving", savings, style="green" if min(savings) > 0 else "yellow")
    row("    in tokens (an estimate)", [estimated_tokens(saving) for saving in savings])
    out.print()
    if installed and not found.skills_off:
        paragraph(status_in_words(found.catalog, found.carried))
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
            name,
            f"{sum(share.skills for share in group):,}",
            f"{sum(share.stock_chars for share in group):,}",
            f"{sum(share.tss_chars for share in group):,}",
        ]

    shown = shares if len(shares) <= MOST_PLUGINS + 1 else shares[:MOST_PLUGINS]
    rows = [cells(share.plugin or f"({share.source})", [share]) for share in shown]
    if rest := shares[len(shown) :]:
        rows.append(cells(f"{len(rest):,} more", rest))
    numbers = ["Skills", "Without tss", "With tss"]
    table([f"Plugin, {window} window", *numbers], rows, right=numbers)


def _print_use(found: Stats) -> None:
    def line(label: str, text: str) -> None:
        paragraph(text or "none", label=label, label_style="bold", indent=12)

    most_used = [f"{name} ({uses:,})" for name, uses in found.most_used.items()]
    line("Most used", some_of(most_used, MOST_NAMES))
    if found.never_used:
        never = count(len(found.never_used), "skill")
        line("Never used", f"{never}. `tss stats --unused` shows what to put away.")
    line("Searches", _followed_in_words(found.activity, "search"))
    line("Offers", _followed_in_words(found.activity, "offer"))
    paragraph(f"in {history_in_words(found.activity.history)}", indent=12, style="dim")


def _followed_in_words(activity: Activity, kind: Kind) -> str:
    shown, followed = activity.shown[kind], activity.followed[kind]
    if not shown:
        return ""
    return f"{followed:,} of {shown:,} led to the use of a skill ({followed / shown:.0%})"
