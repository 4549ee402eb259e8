"""Running an install, and what it says: its changes, the figures, and what to do next."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tss.agents.catalog import Catalog
from tss.agents.claude import settings
from tss.agents.claude.checkup import conflicts
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.switches import shell_path
from tss.agents.interface import Agent
from tss.cli import console
from tss.cli.setup_output import paragraph, show_done, show_planned, show_remarks, warn
from tss.common.streams import say
from tss.common.text import count, printable
from tss.doctor.codes import from_problem
from tss.doctor.collisions import collision_line
from tss.install import jsontext, links, run
from tss.install.job import Install
from tss.inventory import Inventory
from tss.place import Place
from tss.skill import Skill
from tss.stats import summary
from tss.store import refresh


def install_and_report(
    agent: Agent,
    options: Mapping[str, Any],
    other_agents: Sequence[Place],
    earlier_libraries: list[Path],
    *,
    dry_run: bool,
) -> None:
    place = indexed = agent.place()
    notes: list[str] = []

    def build_index() -> list[Skill]:
        built = refresh.rebuild(indexed, agent, progress=progress)
        notes.extend(built.notes)
        return built.inventory.skills

    with tempfile.TemporaryDirectory(prefix="tss-") as scratch:
        if dry_run:
            indexed = place.moved(tools=scratch)
            with suppress(FileNotFoundError):
                shutil.copyfile(place.index, indexed.index)
        with console.progress() as progress:
            job = run.install(
                place,
                agent.setup(),
                options,
                other_agents=other_agents,
                earlier_libraries=earlier_libraries,
                build_index=build_index,
                progress=progress,
                dry_run=dry_run,
            )
        job.report.notes += [] if dry_run else notes
        catalog = Catalog(agent, place=indexed)
        catalog.preferences = job.preferences
        _show(job, catalog, catalog.refresh().inventory)  # The first prompt then finds it fresh.


def _show(job: Install, catalog: Catalog, inventory: Inventory) -> None:
    place, report, chosen = job.place, job.report, job.preferences
    if not report.changes:
        paragraph(sys.stdout, "tss is already installed and up to date. Nothing to change.")
    elif job.dry_run:
        show_planned("Install", report)
    else:
        show_done("Installed tss:", report)

    offered = [skill for skill in inventory.skills if skill.offered]
    switch = {True: "on", False: "off"}
    say(sys.stdout, "")
    paragraph(
        sys.stdout,
        f"{count(len(offered), 'skill')} {'found' if job.dry_run else 'indexed'}. "
        f"Budget {chosen.budget:,}, mod {switch[chosen.mod]}, cap {chosen.cap or 'off'}, "
        f"suggestions {switch[chosen.suggest]}, listing {switch[chosen.listing]}.",
    )
    carried = catalog.agent.carried(catalog, inventory, planned=True)
    lines = [summary.layer_in_words(catalog, carried), *summary.before_and_after(carried.costs)]
    lines += [summary.verdict(catalog, carried.costs, inventory), collision_line(inventory)]
    for line in filter(None, lines):
        paragraph(sys.stdout, line.lstrip(), label=line[: len(line) - len(line.lstrip())])

    show_remarks(report)
    findings = [from_problem(carried.problem)] if carried.problem else []
    if isinstance(inventory, Discovery):
        findings += map(from_problem, conflicts(_layers_afterwards(job), chosen))
    for finding in findings:
        warn(f"{place.short(finding.subject)}: {finding.message} {finding.remedy}")
    if not job.dry_run:
        _show_next_steps(job, offered)


def _layers_afterwards(job: Install) -> list[settings.Layer]:
    # In a home that is reached through a link, the user's file is also the project's.
    own = os.path.realpath(job.place.settings)
    others = [
        each for each in settings.read_layers(job.place) if os.path.realpath(each.path) != own
    ]
    values = jsontext.loads(job.report.texts[job.place.settings] or "{}")
    return [settings.Layer("user", job.place.settings, values), *others]


def _show_next_steps(job: Install, offered: list[Skill]) -> None:
    place, start = job.place, job.report.next_step
    query = _example_query(offered)
    agent = "".join(f" {word}" for word in job.setup.arguments)
    if os.name == "nt":
        if not links.is_on_path(place.bin):
            start += f" Use a new terminal, so that {place.short(place.bin)} is on PATH."
        tss = _windows_command(place)
        search = f'{tss} search{agent} "{query}"'
    else:
        folder = links.command_folder(place)
        if not links.is_on_path(folder):
            _warn_of_path(place, folder)
        tss = _shell_command(place, folder, "tss")
        search = f"{_shell_command(place, folder, 'tss-search')}{agent} '{query}'"
    lines = [
        f"\nTry:  {search}",
        f"Next: {start}",
        f"      `{tss} doctor{agent}` checks everything.",
        f"      `{tss} uninstall{agent}` undoes it.",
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
        "`tss-search`. The agent does not need it. Add this to your shell's startup file:"
    )
    quoted = re.sub("^~", "$HOME", re.sub(r'["$`\\]', r"\\\g<0>", place.short(folder)))
    say(sys.stderr, printable(f'           export PATH="{quoted}:$PATH"'))
