"""What install says: its changes, the figures, and what to do next."""

from __future__ import annotations

import os
import re
import sys

from tss.agents.claude.settings import Layer, read_layers
from tss.agents.claude.switches import shell_path
from tss.cli.setup_output import paragraph, show_done, show_planned, show_remarks, warn
from tss.common.streams import say
from tss.common.text import count, printable
from tss.doctor import conflicts
from tss.doctor.collisions import collision_line
from tss.install import links
from tss.install.job import Install
from tss.place import Place
from tss.skill import Skill
from tss.stats import layer, summary

# Without the Skill tool, the Workflow tool's text grows by 18,000 characters (2.1.358). The base's
# list of names costs as much at this many skills. The mod's default budget never does.
BREAK_EVEN_SKILLS = 450


def show_install(job: Install, *, dry_run: bool) -> None:
    place, report, chosen = job.place, job.report, job.preferences
    if not report.changes:
        paragraph(sys.stdout, "tss is already installed and up to date. Nothing to change.")
    elif dry_run:
        show_planned("Install", report)
    else:
        show_done("Installed tss:", report)

    offered = [skill for skill in job.discovery.skills if skill.offered]
    switch = {True: "on", False: "off"}
    say(sys.stdout, "")
    paragraph(
        sys.stdout,
        f"{count(len(offered), 'skill')} {'found' if dry_run else 'indexed'}. "
        f"Budget {chosen.budget:,}, mod {switch[chosen.mod]}, cap {chosen.cap or 'off'}, "
        f"suggestions {switch[chosen.suggest]}, listing {switch[chosen.listing]}.",
    )
    layers = _layers_afterwards(job)
    find_layer = layer.layer_once_installed if dry_run else layer.layer_here
    lines = summary.before_and_after(
        place, job.discovery, chosen, find_layer(place, chosen, layers)
    )
    for line in filter(None, [*lines, collision_line(job.discovery)]):
        paragraph(sys.stdout, line.lstrip(), label=line[: len(line) - len(line.lstrip())])

    show_remarks(report)
    for finding in conflicts.findings(layers, chosen):
        warn(f"{place.short(finding.subject)}: {finding.message} {finding.remedy}")
    if not chosen.listing:
        _warn_of_no_listing(len(offered))
    if not dry_run:
        _show_next_steps(place, offered)


def _layers_afterwards(job: Install) -> list[Layer]:
    # In a home that is reached through a link, the user's file is also the project's.
    own = os.path.realpath(job.place.settings)
    others = [layer for layer in read_layers(job.place) if os.path.realpath(layer.path) != own]
    return [Layer("user", job.place.settings, job.settings_afterwards), *others]


def _warn_of_no_listing(skills: int) -> None:
    warn(
        "With --no-listing there is no Skill tool: Claude reads a skill with `tss-search --show`. "
        "Lost: built-in skills, the no-shell route, and skills' allowed-tools, forks, hooks and "
        "inline commands, unless you type /name. `tss install --listing` reverses it."
    )
    if skills < BREAK_EVEN_SKILLS:
        warn(
            f"You have {count(skills, 'skill')}. Below the break-even of about "
            f"{BREAK_EVEN_SKILLS}, --no-listing makes requests larger, not smaller."
        )
    else:
        warn("Where the mod runs, its default budget gives smaller requests than --no-listing.")


def _show_next_steps(place: Place, offered: list[Skill]) -> None:
    query = _example_query(offered)
    start = "Start a new Claude Code conversation, or /clear an open one."
    if os.name == "nt":
        if not links.is_on_path(place.bin):
            start = (
                f"Start Claude Code in a new terminal that has {place.short(place.bin)} on PATH."
            )
        tss = _windows_command(place)
        search = f'{tss} search "{query}"'
    else:
        folder = links.command_folder(place)
        if not links.is_on_path(folder):
            _warn_of_path(place, folder)
        tss = _shell_command(place, folder, "tss")
        search = f"{_shell_command(place, folder, 'tss-search')} '{query}'"
    lines = [
        f"\nTry:  {search}",
        f"Next: {start}",
        f"      `{tss} doctor` checks everything.",
        f"      `{tss} uninstall` undoes it.",
    ]
    say(sys.stdout, printable("\n".join(lines)))


def _example_query(skills: list[Skill]) -> str:
    """Words that find something here, and are safe between quotes in any shell."""
    for skill in sorted(skills, key=lambda skill: skill.source == "builtin"):
        words = "".join(c if c.isalnum() else " " for c in skill.name.rpartition(":")[2]).split()
        if len(words) > 1:
            return " ".join(words)
    return "fill out a pdf form"


def _shell_command(place: Place, folder: str, name: str) -> str:
    """The shortest way to run a program in a POSIX shell."""
    if links.is_on_path(folder):
        return name
    return shell_path(place, os.path.join(folder, name))


def _windows_command(place: Place) -> str:
    """How to run tss.cmd in this very terminal, be it cmd.exe or PowerShell."""
    if links.is_on_path(place.bin):
        return "tss"
    # PowerShell takes a command that begins with a quote for a string, so quote all but the drive.
    drive, rest = os.path.splitdrive(os.path.join(place.bin, "tss.cmd"))
    if re.fullmatch(r"[\w\\.-]+", rest):
        return drive + rest
    return f'{drive}\\"{rest[1:]}"'


def _warn_of_path(place: Place, folder: str) -> None:
    warn(
        f"{place.short(folder)} is not on your PATH, so your shell will not find `tss` or "
        "`tss-search`. Claude Code does not need it. Add this to your shell's startup file:"
    )
    quoted = re.sub("^~", "$HOME", re.sub(r'["$`\\]', r"\\\g<0>", place.short(folder)))
    say(sys.stderr, printable(f'           export PATH="{quoted}:$PATH"'))
