"""`tss stats --unused`."""

from __future__ import annotations

import time

from tss.agents.catalog import Catalog
from tss.agents.history import Activity, History
from tss.cli.columns import some_of
from tss.cli.console import out, paragraph, print_json, print_verbatim, table
from tss.common.text import count, flatten
from tss.inventory import Inventory
from tss.stats import unused
from tss.stats.summary import day, history_as_json, history_in_words
from tss.stats.unused import UNUSED_AFTER_DAYS, Row

_NUMBERS = ("Skills used", "Subagents", "Characters")


def report(catalog: Catalog, inventory: Inventory, activity: Activity, *, json: bool) -> None:
    rows = unused.rows(catalog, inventory, activity)
    idle, history = unused.idle_in_used_plugins(rows), activity.history
    not_used = [row for row in rows if row.is_unused]
    in_use = [row for row in rows if not row.is_unused]
    if json:
        since = history.counts_since or None
        print_json(
            {
                "mute_command": unused.mute_command(idle),
                "unused": [row.as_json() for row in not_used],
                "in_use": [row.as_json() for row in in_use],
                "unused_after_days": UNUSED_AFTER_DAYS,
                "evidence": {"transcripts": history_as_json(history), "counts_since": since},
            }
        )
        return
    if not rows:
        paragraph("There are no plugins or skills here to switch off.")
        return

    if command := unused.mute_command(idle):
        paragraph(
            f"To take {count(len(idle), 'unused skill')} of the plugins that you use out of view "
            "(a search still finds them, and `tss unmute` undoes it):",
            style="bold",
        )
        print_verbatim(f"  {command}\n")
    for title, group in (("{}s in use", in_use), ("Unused {}s", not_used)):
        for kind in ("plugin", "skill"):
            if of_kind := [row for row in group if row.removable.kind == kind]:
                _print_table(title.format(kind).capitalize(), of_kind)
    _print_switches(not_used)
    paragraph(_summary(not_used), style="bold")
    paragraph(_evidence(history))
    paragraph(
        "Characters are those of whole descriptions. Where a budget cuts the listing, switching "
        "one off leaves more room for the rest. Nothing has been changed.",
        style="dim",
    )


def _print_table(title: str, rows: list[Row]) -> None:
    """All of `rows` are of one kind."""
    is_plugin = rows[0].removable.kind == "plugin"
    cells = []
    for row in rows:
        each = row.removable
        middle = [each.source]
        if is_plugin:
            middle = [f"{row.skills_used:,} of {len(each.members):,}", f"{each.subagents:,}"]
        last_used = (day(row.use.last) or "unknown") if row.use.times else "no record"
        cells.append([each.name, *middle, f"{row.chars:,}", last_used])
    headings = ["Skills used", "Subagents"] if is_plugin else ["Source"]
    table([title, *headings, "Characters", "Last used"], cells, right=_NUMBERS)
    out.print()


def _print_switches(rows: list[Row]) -> None:
    """A command is for copying, so it has a line of its own. A team's skill is only muted."""
    if rows:
        paragraph("To switch one off (`tss search --all` still finds it):", style="bold")
    for each in (row.removable for row in rows):
        name = flatten(each.name)
        if each.command:
            print_verbatim(f"  {each.command}")
        elif each.kind == "plugin":
            print_verbatim(f"  {unused.mute_command([], each.name)}")
        else:
            print_verbatim(f"  {unused.mute_command([each.name])}")
        if each.other_parts:
            paragraph(
                f"{name} also has {' and '.join(each.other_parts)}.", indent=4, style="yellow"
            )
        if each.needed_by:
            needed_by = some_of(each.needed_by)
            paragraph(f"First disable what needs it: {needed_by}.", indent=4, style="yellow")
    if rows:
        out.print()


def _summary(rows: list[Row]) -> str:
    period = f"in the last {UNUSED_AFTER_DAYS} days"
    if not rows:
        return f"Every plugin and skill was used {period}."
    plugins = sum(row.removable.kind == "plugin" for row in rows)
    return (
        f"No use {period}: {count(plugins, 'plugin')} and {count(len(rows) - plugins, 'skill')}, "
        f"with {count(sum(row.chars for row in rows), 'character')}."
    )


def _evidence(history: History) -> str:
    counts = "the counts of use"
    if history.counts_since:
        counts += f", which start on {history.counts_since} at the earliest"
    text = f"Evidence, from this machine only: {history_in_words(history)}, and {counts}."
    if not history.since or time.time() - history.since < UNUSED_AFTER_DAYS * 86400 / 2:
        text += " The transcripts cover a short time, so they may have missed something you use."
    return text
