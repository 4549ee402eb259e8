"""What uninstall says, and the printing that install shares. It runs on a bare Python."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from tss.common.streams import say
from tss.common.text import flatten, printable
from tss.install import entries, steps
from tss.install.entries import CAP
from tss.install.job import Report, Uninstall
from tss.install.settings_file import ReadOnlySettings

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


@contextmanager
def showing_refused_edit() -> Iterator[None]:
    try:
        yield
    except ReadOnlySettings as error:
        say(sys.stdout, printable(error.diff))
        raise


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


def show_uninstall(job: Uninstall, *, dry_run: bool) -> None:
    place, report = job.place, job.report
    if not report.changes and not report.warnings:
        paragraph(
            sys.stdout, f"tss is not installed in {place.short(place.config)}. Nothing to change."
        )
        show_remarks(report)
        return
    if dry_run:
        show_planned("Uninstall", report)
    else:
        show_done("Uninstalled tss:", report)
    for path in steps.foreign_files(place):
        paragraph(sys.stdout, f"left {place.short(path)}, which is yours", label="  ")
    show_remarks(report)
    if not entries.our_hooks(job.settings_afterwards):
        _show_cap(job, dry_run=dry_run)


def _show_cap(job: Uninstall, *, dry_run: bool) -> None:
    cap = job.settings_afterwards.get(CAP)
    if cap == 1 or job.leaves_our_cap:
        effect = "hidden" if cap == 1 else "cut short"
        undo = f"remove `{CAP}` from {job.place.short(job.place.settings)}"
        if job.leaves_our_cap:
            undo += ", or run `python3 uninstall.py` in a clone"
        warn(
            f"The cap stays at {cap:.0f}, so skill descriptions stay {effect}, with no search. "
            f"To undo that, {undo}."
        )
    elif job.report.diff and not dry_run:
        state = f"up to your own cap of {cap:.0f}" if isinstance(cap, float) else "again"
        paragraph(sys.stdout, f"New Claude Code conversations list skill descriptions {state}.")
