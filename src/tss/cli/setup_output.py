"""What install and uninstall say. Standard library only, because uninstall.py has no other."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tss.common.streams import silence
from tss.common.text import count, flatten, printable
from tss.host.place import Place
from tss.install import links
from tss.install.entries import CAP
from tss.install.settings_file import ReadOnlySettings
from tss.skill import Skill

if TYPE_CHECKING:
    from tss.install.planning import InstallOutcome
    from tss.install.uninstall import UninstallOutcome

# Without the Skill tool, the Workflow tool's text grows by 18,000 characters (2.1.358).
BREAK_EVEN_SKILLS = 450

# A step is worded as a dry run says it, and begins with one of these verbs.
_PAST = {
    "back": "backed",
    "copy": "copied",
    "edit": "edited",
    "leave": "left",
    "link": "linked",
    "remove": "removed",
    "store": "stored",
    "write": "wrote",
}


def _write(text: str, *, stderr: bool = False) -> None:
    stream = sys.stderr if stderr else sys.stdout
    try:
        print(printable(text), file=stream, flush=True)
    except BrokenPipeError:
        silence(stream)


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


def _settings_steps(place: Place, diff: str, backup: str) -> list[str]:
    name = place.short(place.settings)
    steps = [f"back up {name} as {place.short(backup)}"] if backup else []
    return [*steps, f"edit {name}"] if diff else steps


def _show_steps(command: str, steps: list[str], diff: str, *, dry_run: bool) -> None:
    _say(f"Dry run: nothing was changed. {command} would:" if dry_run else f"{command}ed tss:")
    for step in steps:
        verb, _, rest = step.partition(" ")
        _say(step if dry_run else f"{_PAST[verb]} {rest}", label="  ")
    if diff and dry_run:
        _write("\n" + diff.rstrip("\n"))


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


def _as_typed(place: Place, path: str) -> str:
    """The shortest way to write `path` in a POSIX shell."""
    short = place.short(path)
    return "~/" + shlex.quote(short[2:]) if short != path else shlex.quote(path)


def _warn_of_path(place: Place, folder: str) -> None:
    problem = (
        f"{place.short(folder)} is not on your PATH, so your shell will not find `tss` or "
        "`tss-search`."
    )
    if os.name == "nt":
        _warn(f"{problem} Add it, and open a new terminal.")
        return
    _warn(f"{problem} Claude Code does not need it. Add this to your shell's startup file:")
    quoted = re.sub("^~", "$HOME", re.sub(r'["$`\\]', r"\\\g<0>", place.short(folder)))
    _write(f'           export PATH="{quoted}:$PATH"', stderr=True)


def _show_next_steps(place: Place, outcome: InstallOutcome, offered: list[Skill]) -> None:
    folder, search, tss = outcome.command_folder, "tss-search", "tss"
    if not links.is_on_path(folder):
        _warn_of_path(place, folder)
        if os.name != "nt":
            search, tss = (_as_typed(place, os.path.join(folder, name)) for name in (search, tss))
    _write(f"\nTry:  {search} '{_example_query(offered)}'")
    _write("Next: Start a new Claude Code conversation, or /clear an open one.")
    _write(f"      `{tss} doctor` checks everything.\n      `{tss} uninstall` undoes it.")


def show_install(place: Place, outcome: InstallOutcome, *, dry_run: bool) -> None:
    from tss.doctor import conflicts
    from tss.doctor.collisions import collision_line
    from tss.stats import layer, summary  # Needs the libraries, which only install has.

    chosen = outcome.preferences
    if not outcome.changes and not outcome.diff:
        _say("tss is already installed and up to date. Nothing to change.")
    else:
        steps = [f"{verb} {place.short(path)}" for verb, path in outcome.changes]
        steps += _settings_steps(place, outcome.diff, outcome.backup)
        _show_steps("Install", steps, outcome.diff, dry_run=dry_run)
    offered = [skill for skill in outcome.discovery.skills if skill.offered]
    switch = {True: "on", False: "off"}
    _write("")
    _say(
        f"{count(len(offered), 'skill')} {'found' if dry_run else 'indexed'}. "
        f"Budget {chosen.budget:,}, mod {switch[chosen.mod]}, cap {chosen.cap or 'off'}, "
        f"suggestions {switch[chosen.suggest]}, listing {switch[chosen.listing]}."
    )
    find_layer = layer.layer_once_installed if dry_run else layer.layer_here
    in_force = find_layer(place, chosen, outcome.layers)
    lines = summary.before_and_after(place, outcome.discovery, chosen, in_force)
    for line in filter(None, [*lines, collision_line(outcome.discovery)]):
        _say(line.lstrip(), label=line[: len(line) - len(line.lstrip())])
    for note in outcome.notes:
        _say(note, label="note: ", stderr=True)
    for warning in outcome.warnings:
        _warn(warning)
    for finding in conflicts.findings(outcome.layers, chosen):
        _warn(f"{place.short(finding.subject)}: {finding.message} {finding.remedy}")
    if not chosen.listing:
        _warn_of_no_listing(len(offered))
    if not dry_run:
        _show_next_steps(place, outcome, offered)


def show_uninstall(place: Place, outcome: UninstallOutcome, *, dry_run: bool) -> None:
    if not outcome.removed and not outcome.diff:
        _say(f"tss is not installed in {place.short(place.config)}. Nothing to change.")
        return
    outside = [path for path in outcome.removed if not path.startswith(place.tools + os.sep)]
    steps = _settings_steps(place, outcome.diff, outcome.backup)
    steps += [f"remove {place.short(path)}" for path in (outcome.removed if dry_run else outside)]
    if outside != outcome.removed and not dry_run:
        steps.append(f"remove tss's files from {place.short(place.tools)}")
    steps += [f"leave {place.short(path)}, which is yours" for path in outcome.kept]
    _show_steps("Uninstall", steps, outcome.diff, dry_run=dry_run)
    for warning in outcome.warnings:
        _warn(warning)
    if outcome.cap == 1 or outcome.cap_is_ours:
        effect = "hidden" if outcome.cap == 1 else "cut short"
        undo = f"remove `{CAP}` from {place.short(place.settings)}"
        undo += ", or run `python3 uninstall.py` in a clone" * outcome.cap_is_ours
        _warn(
            f"The cap stays at {outcome.cap}, so skill descriptions stay {effect}, with no search. "
            f"To undo that, {undo}."
        )
    elif outcome.diff and not dry_run:
        state = f"up to your own cap of {outcome.cap}" if outcome.cap else "again"
        _say(f"New Claude Code conversations list skill descriptions {state}.")
