"""`tss stats --unused`."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.usage import first_start
from tss.cli.columns import some_of
from tss.cli.console import Line, out, paragraph, print_json, print_lines
from tss.cli.table import Column, Table
from tss.common.text import count, flatten
from tss.place import Place
from tss.stats.activity import Activity, day, evidence_as_json, evidence_in_words
from tss.stats.unused import UNUSED_AFTER_DAYS, Removable, as_json, removables

_COST_AND_USE = [Column("Characters", right=True), Column("Last used")]
_PLUGIN_COLUMNS = [Column("Skills used", right=True), Column("Subagents", right=True)]


def print_unused_json(place: Place, discovery: Discovery, activity: Activity) -> None:
    unused, in_use = _parted(removables(place, discovery, activity))
    evidence = {
        "transcripts": evidence_as_json(activity),
        "counts_since": first_start(place)[:10] or None,
    }
    print_json(
        {
            "unused": [as_json(each) for each in unused],
            "in_use": [as_json(each) for each in in_use],
            "unused_after_days": UNUSED_AFTER_DAYS,
            "evidence": evidence,
        }
    )


def print_unused(place: Place, discovery: Discovery, activity: Activity) -> None:
    unused, in_use = _parted(removables(place, discovery, activity))
    if not unused and not in_use:
        paragraph("There are no plugins or skills here to switch off.")
        return
    for kind in ("plugin", "skill"):
        if rows := [each for each in in_use if each.kind == kind]:
            print_lines([*_table(f"{kind.title()}s in use", rows).lines(), []])
    for kind in ("plugin", "skill"):
        if rows := [each for each in unused if each.kind == kind]:
            print_lines([*_with_commands(_table(f"Unused {kind}s", rows), rows), []])

    paragraph(_summary(unused), style="bold")
    paragraph(_evidence(place, activity))
    out.print()
    paragraph(
        "Characters are those of whole descriptions. Where a budget cuts the listing, switching "
        "one off leaves more room for the rest. Nothing has been changed.",
        style="dim",
    )
    if any(each.kind == "skill" for each in unused):
        paragraph(
            'To leave a skill where it is, add `"skillOverrides": {"NAME": "off"}` to '
            f"{place.short(place.settings)} instead.",
            style="dim",
        )


def _parted(found: Sequence[Removable]) -> tuple[list[Removable], list[Removable]]:
    now = time.time()
    return [r for r in found if r.is_unused(now)], [r for r in found if not r.is_unused(now)]


def _table(title: str, rows: Sequence[Removable]) -> Table:
    """All of `rows` are of one kind."""
    if rows[0].kind == "plugin":
        columns = _PLUGIN_COLUMNS
        cells = [[f"{r.skills_used:,} of {r.skills:,}", f"{r.subagents:,}"] for r in rows]
    else:
        columns = [Column("Source")]
        cells = [[r.source] for r in rows]
    return Table(
        [Column(title), *columns, *_COST_AND_USE],
        [[r.name, *middle, f"{r.chars:,}", _last_used(r)] for r, middle in zip(rows, cells)],
    )


def _last_used(removable: Removable) -> str:
    if not removable.use.times:
        return "no record"
    return day(removable.use.last) or "unknown"


def _with_commands(table: Table, rows: Sequence[Removable]) -> Iterator[Line]:
    """A command is for copying, so it has lines of its own."""
    yield table.heading()
    for number, row in enumerate(rows):
        yield from table.row(number)
        if row.other_parts:
            yield [(f"  It also has {' and '.join(row.other_parts)}.", "yellow")]
        if row.needed_by:
            yield [(f"  First disable what needs it: {flatten(some_of(row.needed_by))}.", "yellow")]
        if row.command:
            yield from ([(line, "dim")] for line in _command_lines(row.command))
        elif row.setting:
            yield [(f"  Add to your settings: {row.setting}", "dim")]
        else:
            yield [("  An administrator, a flag or a variable enables it.", "dim")]


def _command_lines(command: str) -> list[str]:
    """A shell reads on after `&&`, so a long command can be broken there."""
    steps = command.split(" && ")
    if len(steps) == 2 and out.has_width and len(command) + 2 > out.width:
        return [f"  {steps[0]} &&", f"    {steps[1]}"]
    return [f"  {command}"]


def _summary(unused: Sequence[Removable]) -> str:
    period = f"in the last {UNUSED_AFTER_DAYS} days"
    if not unused:
        return f"Every plugin and skill was used {period}."
    plugins = sum(each.kind == "plugin" for each in unused)
    return (
        f"No use {period}: {count(plugins, 'plugin')} and {count(len(unused) - plugins, 'skill')}, "
        f"with {count(sum(each.chars for each in unused), 'character')}."
    )


def _evidence(place: Place, activity: Activity) -> str:
    counts = "Claude Code's own counts"
    if started := first_start(place)[:10]:
        counts += f", which start on {started} at the earliest"
    text = f"Evidence, from this machine only: {evidence_in_words(activity)}, and {counts}."
    if not activity.since or time.time() - activity.since < UNUSED_AFTER_DAYS * 86400 / 2:
        text += " The transcripts cover a short time, so they may have missed something you use."
    return text
