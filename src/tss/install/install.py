"""Install: apply the plan in an order that is safe to stop at any point."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any

from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.common.progress import Progress, unreported
from tss.host.place import Place
from tss.install import (
    entries,
    guard,
    launchers,
    library,
    links,
    mod,
    planning,
    receipt,
    selftest,
    settings_file,
    stub,
)
from tss.install.planning import InstallOutcome, Plan
from tss.install.settings_file import SettingsFile
from tss.store import preferences, refresh


def _index(place: Place, outcome: InstallOutcome, progress: Progress) -> None:
    built = refresh.rebuild(place, progress=progress)
    outcome.discovery = built.discovery
    outcome.notes += built.notes


def _rehearse(place: Place, outcome: InstallOutcome, progress: Progress) -> None:
    """Index into a temporary folder, to learn what a real install would."""
    with tempfile.TemporaryDirectory(prefix="tss-") as folder:
        scratch = place.moved(tools=folder)
        with suppress(FileNotFoundError):
            shutil.copyfile(place.index, scratch.index)
        _index(scratch, outcome, progress)
    # The notes name files where a real install would put them.
    outcome.notes = [
        n.replace(place.short(folder), place.short(place.tools)) for n in outcome.notes
    ]
    planning.stub_content(place, outcome)
    planning.mod_folder(place, outcome)


def _write_launchers(folder: str, plan: Plan) -> None:
    for name, content in plan.launchers.items():
        guard.sweep(os.path.join(folder, name))
        write_atomically(os.path.join(folder, name), content, mode=0o755)


def _prove(place: Place, folder: str, plan: Plan) -> None:
    def command(name: str) -> list[str]:
        return launchers.command(folder, name, plan.receipt.python, str(plan.library.folder))

    problem = (
        selftest.search_problem(place, command("tss-search"))
        or selftest.hook_problem(place, command("tss-hook"))
        or selftest.command_problem(place, command("tss"))
    )
    if problem:
        raise TssError(
            f"The new copy of tss failed its self-test, so settings were not changed: {problem}",
            remedy="Fix that and install again, or run `python3 uninstall.py` to remove the copy.",
        )


def _switch_launchers(place: Place, plan: Plan) -> None:
    """Launchers that work are replaced only by launchers that have been seen to work."""
    staging = guard.staging_path(place)
    try:
        if planning.launchers_are_current(place, plan):
            _prove(place, place.bin, plan)
        else:
            _write_launchers(staging, plan)
            _prove(place, staging, plan)
            _write_launchers(place.bin, plan)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write_settings(place: Place, plan: Plan, outcome: InstallOutcome) -> None:
    earlier = claims = plan.receipt.settings

    def edit(file: SettingsFile) -> str:
        nonlocal claims
        settings_file.require_well_formed(file)
        text, claims = entries.add(file.text, earlier, plan.wanted)
        receipt.save(place, replace(plan.receipt, settings=claims.covering(earlier)))
        return text

    outcome.diff, outcome.backup = guard.edit_settings(
        place, edit, state_dir=plan.receipt.state_dir
    )
    receipt.save(place, replace(plan.receipt, settings=claims))


def _add_conveniences(place: Place, plan: Plan, outcome: InstallOutcome) -> None:
    """tss works without the stub and the links, so a folder that refuses them is no failure."""

    @contextmanager
    def optional(path: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            outcome.changes = [change for change in outcome.changes if change[1] != path]
            outcome.warnings.append(f"Could not write {place.short(path)}: {error.strerror}.")
            if path in plan.links:
                outcome.command_folder = place.bin

    with optional(place.stub):
        content = planning.stub_content(place, outcome)
        if content is None:
            stub.remove(place)
        elif read_or_none(place.stub) != content:
            write_atomically(place.stub, content, mode=0o644)
    folder = planning.mod_folder(place, outcome)
    for other in mod.folders(place):
        with optional(str(other)):
            if other == folder:
                mod.write(other)
            elif mod.is_in(other):
                mod.remove(other)
    for link in plan.links:
        with optional(link):
            links.make(place, link)


def _apply(place: Place, plan: Plan, outcome: InstallOutcome, progress: Progress) -> None:
    guard.sweep(*(str(folder / name) for folder in mod.folders(place) for name in mod.FILES))
    guard.sweep(place.stub, place.preferences, *receipt.paths_of(place, plan.receipt.state_dir))
    # Until the new launchers are proven, the receipt goes on naming the library in use.
    earlier = planning.earlier_receipt(place)
    interim = replace(earlier, links=plan.receipt.links, folders=plan.receipt.folders)
    receipt.save(place, interim if earlier.is_install else plan.receipt)
    library.apply(plan.library, progress)
    _index(place, outcome, progress)
    progress("Testing the hook and a search", 0, 0)
    _switch_launchers(place, plan)
    _add_conveniences(place, plan, outcome)
    if read_or_none(place.preferences) != outcome.preferences.to_bytes():
        outcome.preferences.pins = preferences.load(place).pins  # `tss pin` may have run since.
        preferences.save(place, outcome.preferences)
    _write_settings(place, plan, outcome)
    for folder in library.installed(place):
        if folder.name not in plan.receipt.libraries and folder != library.PACKAGE.parent:
            shutil.rmtree(folder, ignore_errors=True)
    outcome.discovery = refresh.refresh(place).discovery  # The first prompt finds a fresh cache.


def install(
    place: Place,
    options: Mapping[str, Any],
    *,
    dry_run: bool,
    progress: Progress = unreported,
) -> InstallOutcome:
    """Install or upgrade. An option that is not given keeps its stored value."""
    outcome = InstallOutcome(planning.choose(place, options))
    wanted = planning.wanted_entries(
        place, outcome.preferences, launchers.real_python(), windows=os.name == "nt"
    )
    file = planning.read_settings(place)
    claims = planning.earlier_receipt(place).settings
    text, _ = entries.add(file.text, claims, wanted)
    planning.advise(place, file, text, claims, outcome)
    if not dry_run:
        file.require_writable(text)
    made = planning.new_folders(place)
    with (
        guard.explaining_failures(place),
        library.dependency_files(place, progress) as files,
        nullcontext() if dry_run else guard.alone(place),
    ):
        plan = planning.make(place, files, wanted, made)
        outcome.warnings += plan.library.notes
        planning.list_changes(place, plan, outcome)
        if dry_run:
            _rehearse(place, outcome, progress)
            outcome.diff = file.diff(text)
        else:
            _apply(place, plan, outcome, progress)
    return outcome
