"""What install and uninstall say. Standard library only, because uninstall.py has no other."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tss.host.model import Skill
from tss.paths import Place
from tss.setup import links
from tss.setup.settings_file import ReadOnlySettings
from tss.text import count, flatten, printable

if TYPE_CHECKING:
    from tss.setup.planning import InstallOutcome
    from tss.setup.uninstall import UninstallOutcome

# Without the Skill tool, the Workflow tool's text grows by 18,000 characters (2.1.358).
BREAK_EVEN_SKILLS = 450


def _write(text: str, *, stderr: bool = False) -> None:
    stream = sys.stderr if stderr else sys.stdout
    try:
        print(printable(text), file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _say(text: str, *, label: str = "", stderr: bool = False) -> None:
    """One paragraph. Wrapped on a terminal, but never inside a path."""
    lines = [label + flatten(text)]
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, 110)
        indent = " " * len(label)
        lines = textwrap.wrap(
            lines[0],
            width,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
    _write("\n".join(lines), stderr=stderr)


def _warn(text: str) -> None:
    _say(text, label="warning: ", stderr=True)


@contextmanager
def showing_refused_edit() -> Iterator[None]:
    try:
        yield
    except ReadOnlySettings as error:
        _write(error.diff)
        raise


def _show_settings_change(place: Place, diff: str, backup: str, *, dry_run: bool) -> None:
    if diff and dry_run:
        _write("\n" + diff.rstrip("\n"))
    elif diff:
        _say(f"edit {place.short(place.settings)}", label="  ")
    if backup:
        _say(f"keep its earlier content in {place.short(backup)}", label="  ")


def _example_query(skills: list[Skill]) -> str:
    """Words that find something here, and are safe between quotes in any shell."""
    for skill in sorted(skills, key=lambda skill: skill.source == "builtin"):
        words = "".join(c if c.isalnum() else " " for c in skill.name.rpartition(":")[2]).split()
        if len(words) > 1:
            return " ".join(words)
    return "fill out a pdf form"


def _warn_of_no_listing(skills: int) -> None:
    _warn(
        "With --no-listing there is no Skill tool: Claude reads a skill with `tss-search --show`. "
        "Lost: built-in skills, the no-shell route, and skills' allowed-tools, forks, hooks and "
        "inline commands, unless you type /name. `tss install --listing` reverses it."
    )
    if skills < BREAK_EVEN_SKILLS:
        _warn(
            f"You have {count(skills, 'skill')}. Below the break-even of about "
            f"{BREAK_EVEN_SKILLS}, --no-listing makes requests larger, not smaller."
        )


def _show_next_steps(place: Place, outcome: InstallOutcome, offered: list[Skill]) -> None:
    folder, prefix = outcome.command_folder, ""
    if not links.is_on_path(folder):
        _warn(
            f"{place.short(folder)} is not on your PATH. Add it to use `tss` and `tss-search` in "
            "your own shell." + ("" if os.name == "nt" else " Claude Code finds them without it.")
        )
        prefix = folder + os.sep
    _write(f"\nTry:  {shlex.quote(prefix + 'tss-search')} '{_example_query(offered)}'")
    _say(
        "Start a new Claude Code conversation, or /clear an open one. `tss doctor` checks "
        "everything, and `tss uninstall` undoes it.",
        label="Next: ",
    )


def show_install(place: Place, outcome: InstallOutcome, *, dry_run: bool) -> None:
    from tss.report import summary  # Needs the libraries, which only install has.

    chosen = outcome.preferences
    if not outcome.changes and not outcome.diff:
        _say("tss is already installed and up to date. Nothing to change.")
    else:
        _say(
            "Dry run: nothing was changed. Install would:"
            if dry_run
            else "Installed tss. Steps taken:"
        )
    for verb, path in outcome.changes:
        _say(f"{verb} {place.short(path)}", label="  ")
    _show_settings_change(place, outcome.diff, outcome.backup, dry_run=dry_run)
    offered = [skill for skill in outcome.discovery.skills if skill.offered]
    switch = {True: "on", False: "off"}
    _write("")
    _say(
        f"{count(len(offered), 'skill')} {'found' if dry_run else 'indexed'}. Cap {chosen.cap}, "
        f"suggestions {switch[chosen.suggest]}, listing {switch[chosen.listing]}."
    )
    lines = summary.before_and_after(place, outcome.discovery, chosen)
    for line in filter(None, [*lines, summary.collision_line(outcome.discovery)]):
        _say(line.lstrip(), label=line[: len(line) - len(line.lstrip())])
    for note in outcome.notes:
        _say(note, label="note: ", stderr=True)
    for warning in outcome.warnings:
        _warn(warning)
    for finding in outcome.conflicts:
        _warn(f"{place.short(finding.subject)}: {finding.message} {finding.remedy}")
    if not chosen.listing:
        _warn_of_no_listing(len(offered))
    if not dry_run:
        _show_next_steps(place, outcome, offered)


def show_uninstall(
    place: Place, outcome: UninstallOutcome, *, keep_cap: bool, dry_run: bool
) -> None:
    if not outcome.removed and not outcome.diff:
        _say("tss is not installed. Nothing to change.")
        return
    _say(
        "Dry run: nothing was changed. Uninstall would:"
        if dry_run
        else "Uninstalled tss. Steps taken:"
    )
    inside = [path for path in outcome.removed if path.startswith(place.tools + os.sep)]
    for path in outcome.removed:
        if dry_run or path not in inside:
            _say(f"remove {place.short(path)}", label="  ")
    if inside and not dry_run:
        _say(f"remove its files from {place.short(place.tools)}", label="  ")
    for path in outcome.kept:
        _say(f"leave {place.short(path)}, which is yours", label="  ")
    _show_settings_change(place, outcome.diff, outcome.backup, dry_run=dry_run)
    for warning in outcome.warnings:
        _warn(warning)
    if outcome.cap == 1 or (keep_cap and outcome.cap):
        effect = "hidden" if outcome.cap == 1 else "cut short"
        _warn(
            f"The cap stays at {outcome.cap}, so skill descriptions stay {effect}, with no search. "
            f"Remove `skillListingMaxDescChars` from {place.short(place.settings)} to undo that."
        )
    elif outcome.diff and not dry_run:
        _say("New Claude Code conversations list skills as they did before.")
