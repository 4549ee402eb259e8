"""`tss listing` and `tss stats`: what the model reads about skills, and what that costs."""

from typing import Annotated

import typer

from tss.agents.catalog import Catalog, is_switched_off
from tss.agents.history import Activity, Kind
from tss.agents.reports import Carried, SubagentCost
from tss.cli import loading, stats_unused
from tss.cli.arguments import For, Json
from tss.cli.console import err, out, paragraph, print_json, print_verbatim, some_of, table
from tss.common.text import count, printable, units
from tss.doctor.codes import from_problem
from tss.stats.figures import Stats
from tss.stats.summary import basis_in_words, estimated_tokens, history_in_words, layer_in_words


def listing(agent: For = "claude", json: Json = False) -> None:
    """Print what the model reads about skills here."""
    catalog, inventory = loading.skills_here(agent)
    carried = catalog.agent.carried(catalog, inventory)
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
    own = f"so this is {catalog.agent.title}'s own listing, as predicted."
    if inventory.skills_off:
        paragraph(f"The model reads nothing about skills: {inventory.skills_off}.", console=err)
    elif not carried.installed:
        paragraph(f"tss is not installed, {own}", console=err)
    elif is_switched_off():
        paragraph(f"TSS_OFF is set, {own}", console=err)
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
        bool, typer.Option("--unused", help="List what goes unused, and how to put it away.")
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
    def line(label: str, text: str) -> None:
        paragraph(text or "none", label=label, label_style="bold", indent=12)

    most_used = [f"{name} ({uses:,})" for name, uses in found.most_used.items()]
    line("Most used", some_of(most_used))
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
