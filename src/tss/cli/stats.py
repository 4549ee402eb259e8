"""`tss stats`."""

from typing import Annotated

import typer
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from tss.cli import loading
from tss.cli.arguments import Json
from tss.cli.console import PROSE_COLUMNS, out, paragraph, print_json, progress
from tss.cli.stats_unused import print_unused, print_unused_json
from tss.common.text import count, flatten
from tss.host.place import Place
from tss.stats.activity import Activity, evidence_in_words, read_activity
from tss.stats.cost import estimated_tokens
from tss.stats.figures import Share, Stats, as_json, gather

BARS = 10
NAMES = 6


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
    place = Place.here()
    discovery = loading.skills_here(place).discovery
    with progress() as report:
        activity = read_activity(place, discovery.skills, report)
    if unused and json:
        print_unused_json(place, discovery, activity)
        return
    if unused:
        print_unused(place, discovery, activity)
        return
    found = gather(place, discovery, activity)
    if json:
        print_json(as_json(found))
        return
    _print_costs(found)
    if found.shares:
        _print_shares(found.shares, found.costs[-1].window.label)
    _print_use(found)
    _print_activity(found.activity)


def _print_costs(found: Stats) -> None:
    def row(label: str, cells: list[int] | list[str], style: str = "") -> None:
        figures = "".join(
            f"{cell:>14,}" if isinstance(cell, int) else f"{cell:>14}" for cell in cells
        )
        out.print(f"{label:40}{figures}", style=style)

    costs = found.costs
    title = f"Characters per request, {count(found.skills, 'skill')}"
    row(title, [f"{cost.window.label} window" for cost in costs], "bold")
    row("  Stock listing", [cost.stock.chars for cost in costs])
    row("    descriptions it drops", [len(cost.stock.dropped) for cost in costs], "dim")
    with_tss = "  With tss" if found.installed else "  With tss, once installed"
    row(with_tss, [cost.total_chars for cost in costs])
    row("    listing, stub skill included", [cost.listing_chars for cost in costs], "dim")
    row("    pointer", [cost.pointer_chars for cost in costs], "dim")
    row("    favourites", [cost.favourites_chars for cost in costs], "dim")
    if costs[0].growth_chars:
        row("    growth of other tools' text", [cost.growth_chars for cost in costs], "dim")
    savings = [cost.saving_chars for cost in costs]
    row("  Saving", savings, "green" if min(savings) > 0 else "yellow")
    row("    in tokens (an estimate)", [estimated_tokens(each) for each in savings], "dim")
    out.print()
    paragraph(found.verdict)


def _print_shares(shares: list[Share], window: str) -> None:
    drawn = shares if len(shares) <= BARS + 1 else shares[:BARS]
    names = [flatten(share.plugin or f"({share.source})") for share in drawn]
    title = f"By plugin, {window} window"
    name_columns = min(max(len(title) - 2, *map(cell_len, names)), 28)
    bar_columns = max(min(out.width, PROSE_COLUMNS) - name_columns - 29, 5)
    scale = bar_columns / max(share.stock_chars for share in drawn)
    solid, light = "█░" if out.encoding.startswith("utf") else "#-"

    def figures(name: str, group: list[Share]) -> str:
        totals = map(sum, zip(*((s.skills, s.stock_chars, s.tss_chars) for s in group)))
        return f"  {set_cell_size(name, name_columns)}" + "".join(f"{n:>8,}" for n in totals)

    out.print()
    head = f"{title:{name_columns + 2}}{'skills':>8}{'stock':>8}{'tss':>8}  "
    out.print(Text.assemble((head, "bold"), (solid, "cyan"), " kept  ", (light, "cyan"), " saved"))
    for name, share in zip(names, drawn):
        whole = max(round(share.stock_chars * scale), 1)
        kept = min(round(share.tss_chars * scale), whole)
        bar = solid * kept + light * (whole - kept)
        out.print(Text.assemble(figures(name, [share]), "  ", (bar, "cyan")))
    if rest := shares[len(drawn) :]:
        out.print(figures(f"{len(rest):,} more", rest), style="dim")


def _print_use(found: Stats) -> None:
    def some(items: list[str]) -> str:
        rest = f" and {len(items) - NAMES:,} more" if len(items) > NAMES else ""
        return ", ".join(items[:NAMES]) + rest if items else "none"

    out.print()
    used = [f"{name} ({uses:,})" for name, uses in found.most_used]
    paragraph(some(used), label="Most used", label_style="bold", indent=12)
    paragraph(some(found.never_used), label="Never used", label_style="bold", indent=12)


def _print_activity(activity: Activity) -> None:
    def line(label: str, shown: int, followed: int) -> None:
        text = (
            f"{followed:,} of {shown:,} led to an invocation ({followed / shown:.0%})"
            if shown
            else "none"
        )
        paragraph(text, label=label, label_style="bold", indent=12)

    line("Searches", activity.shown["search"], activity.followed["search"])
    line("Offers", activity.shown["offer"], activity.followed["offer"])
    paragraph(f"in {evidence_in_words(activity)}", indent=12, style="dim")
