"""What uninstall says, and the printing that install shares. It runs on a bare Python."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from typing import TextIO

from tss.agents.registry import AGENT_NAMES, agent_named
from tss.common.streams import say
from tss.common.text import flatten, printable
from tss.install.job import Report, Uninstall

# A change is worded as a dry run says it, and begins with a verb. Any other verb takes "ed".
_PAST = {"copy": "copied", "remove": "removed", "store": "stored", "write": "wrote"}


def paragraph(stream: TextIO, text: str, *, label: str = "") -> None:
    """Wrapped on a terminal, but never inside a path."""
    line = label + flatten(text)
    if stream.isatty():
        line = textwrap.fill(
            line,
            min(shutil.get_terminal_size().columns, 110),
            subsequent_indent=" " * len(label),
            break_long_words=False,
            break_on_hyphens=False,
        )
    say(stream, printable(line))


def warn(text: str) -> None:
    paragraph(sys.stderr, text, label="warning: ")


def show_planned(command: str, report: Report) -> None:
    paragraph(sys.stdout, f"Dry run: nothing was changed. {command} would:")
    for change in report.changes:
        paragraph(sys.stdout, change, label="  ")
    if report.diff:
        say(sys.stdout, "\n" + printable(report.diff.rstrip("\n")))


def show_done(heading: str, report: Report) -> None:
    paragraph(sys.stdout, heading)
    for change in report.changes:
        verb, _, rest = change.partition(" ")
        paragraph(sys.stdout, f"{_PAST.get(verb, verb + 'ed')} {rest}", label="  ")


def show_remarks(report: Report) -> None:
    for note in report.notes:
        paragraph(sys.stderr, note, label="note: ")
    for warning in report.warnings:
        warn(warning)


def show_uninstall(job: Uninstall) -> None:
    place, report = job.place, job.report
    if not report.changes and not report.warnings:
        config = place.short(place.config)
        paragraph(sys.stdout, f"tss is not installed in {config}. Nothing to change.")
    elif job.dry_run:
        show_planned("Uninstall", report)
    else:
        show_done("Uninstalled tss:", report)
        if os.path.isdir(place.tools):
            paragraph(sys.stdout, f"left the other files in {place.short(place.tools)}", label="  ")
        if report.next_step:
            paragraph(sys.stdout, report.next_step)
    show_remarks(report)


def mention_other_agents(installed: str) -> None:
    for name in AGENT_NAMES:
        is_new = name != installed and not os.path.exists(agent_named(name).place().receipt)
        if is_new and shutil.which(name):
            paragraph(sys.stdout, f"`{name}` is here too: `tss install --for {name}` serves it.")
