"""What uninstall says, and the printing that install shares. It runs on a bare Python."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from typing import TextIO

from tss.common.streams import say
from tss.common.text import flatten, printable
from tss.install.job import Job, Report, Uninstall

# A change is worded as a dry run says it, and begins with a verb. Any other verb takes "ed".
_PAST = {"copy": "copied", "write": "wrote"}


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


def announce(label: str, done: int, total: int) -> None:
    """One line as each piece of long work begins, for someone who is watching."""
    if done <= 1 and sys.stderr.isatty():
        say(sys.stderr, f"{label}...")


def show_changes(job: Job, command: str) -> None:
    """`command` is "Install" or "Uninstall"."""
    if job.dry_run:
        paragraph(sys.stdout, f"Dry run: nothing was changed. {command} would:")
    else:
        paragraph(sys.stdout, f"{command}ed tss:")
    for change in job.report.changes:
        verb, _, rest = change.partition(" ")
        done = f"{_PAST.get(verb, verb.removesuffix('e') + 'ed')} {rest}"
        paragraph(sys.stdout, change if job.dry_run else done, label="  ")
    if job.dry_run and job.report.diff:
        say(sys.stdout, "\n" + printable(job.report.diff.rstrip("\n")))


def show_remarks(report: Report) -> None:
    for label, remarks in (("note: ", report.notes), ("warning: ", report.warnings)):
        for remark in dict.fromkeys(remarks):
            paragraph(sys.stderr, remark, label=label)


def show_uninstall(job: Uninstall) -> None:
    place, report = job.place, job.report
    if report.changes or report.warnings:
        show_changes(job, "Uninstall")
    else:
        config = place.short(place.config)
        paragraph(sys.stdout, f"tss is not installed in {config}. Nothing to change.")
    if report.changes and not job.dry_run:
        if os.path.isdir(place.tools):
            paragraph(sys.stdout, f"left the other files in {place.short(place.tools)}", label="  ")
        if report.next_step:
            paragraph(sys.stdout, report.next_step)
    show_remarks(report)
