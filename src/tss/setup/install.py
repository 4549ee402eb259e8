"""Install: plan everything, then apply it in an order that is safe to stop at any point."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tss import paths, preferences
from tss.errors import TssError
from tss.files import read_or_none, write_atomically
from tss.host.model import Discovery, Finding
from tss.host.settings import Layer, read_layers
from tss.index import catalogue
from tss.paths import Place
from tss.preferences import Preferences
from tss.setup import (
    conflicts,
    entries,
    guard,
    launchers,
    library,
    links,
    receipt,
    selftest,
    settings_file,
    stub,
)
from tss.setup.dependencies import Files
from tss.setup.entries import Wanted
from tss.setup.library import Library, Progress
from tss.setup.receipt import Receipt
from tss.setup.settings_file import SettingsFile
from tss.version import VERSION


@dataclass
class InstallOutcome:
    preferences: Preferences
    discovery: Discovery = field(default_factory=Discovery)
    changes: list[tuple[str, str]] = field(default_factory=list)  # (verb, path), settings aside.
    diff: str = ""  # Of settings.json.
    backup: str = ""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    conflicts: list[Finding] = field(default_factory=list)
    command_folder: str = ""  # Where the user finds `tss` and `tss-search`.


@dataclass(frozen=True)
class _Plan:
    library: Library
    launchers: dict[str, bytes]
    links: list[str]  # Those still to be made.
    receipt: Receipt  # With the claims from before this install.
    wanted: Wanted


def wanted_entries(place: Place, chosen: Preferences, python: str, *, windows: bool) -> Wanted:
    allow = [entries.ALLOW_BASH, entries.ALLOW_POWERSHELL] if windows else [entries.ALLOW_BASH]
    rules = {"allow": allow, "deny": [] if chosen.listing else [entries.DENY_LISTING]}
    command = launchers.hook_command(place.bin, python, windows=windows)
    return Wanted(chosen.cap, rules, launchers.hook_groups(command))


def _choose(
    place: Place, cap: int | None, suggest: bool | None, listing: bool | None
) -> Preferences:
    stored = preferences.load(place)
    return Preferences(
        stored.cap if cap is None else cap,
        stored.suggest if suggest is None else suggest,
        stored.listing if listing is None else listing,
        stored.pins,
    )


def _new_folders(place: Place) -> list[str]:
    files = [place.stub, *links.candidates(place)]
    return [str(f) for file in files for f in Path(file).parents if not os.path.lexists(f)]


def _read_settings(place: Place) -> SettingsFile:
    file = settings_file.read(place)
    settings_file.require_well_formed(file)
    return file


def _earlier_receipt(place: Place) -> Receipt:
    values = _read_settings(place).values
    presumed = entries.presumed_claims(values, take_over=True)
    return receipt.load(place, values) or Receipt("", "", [], "", settings=presumed)


def _plan(place: Place, files: Files, wanted: Wanted, new_folders: list[str]) -> _Plan:
    python, runtime = launchers.real_python(), library.plan(place, files)
    earlier = _earlier_receipt(place)
    ours, _ = links.plan(place)
    return _Plan(
        runtime,
        launchers.render(python, str(runtime.folder), windows=os.name == "nt"),
        [link for link in ours if not links.is_made(place, link)],
        Receipt(
            VERSION,
            python,
            libraries=list(dict.fromkeys([runtime.folder.name, *earlier.libraries]))[:2],
            state_dir=paths.state_dir(),
            links=sorted({*earlier.links, *ours}),
            folders=sorted({*earlier.folders, *new_folders}),
            settings=earlier.settings,
        ),
        wanted,
    )


def _launchers_are_current(place: Place, plan: _Plan) -> bool:
    files = {os.path.join(place.bin, name): content for name, content in plan.launchers.items()}
    return all(read_or_none(p) == files[p] and os.access(p, os.X_OK) for p in files)


def _list_changes(place: Place, plan: _Plan, outcome: InstallOutcome) -> None:
    steps = [
        (plan.library.outdated, "copy tss and its libraries to", str(plan.library.folder.parent)),
        (not _launchers_are_current(place, plan), "write the launchers in", place.bin),
        (
            read_or_none(place.preferences) != outcome.preferences.to_bytes(),
            "store the options in",
            place.preferences,
        ),
        *((True, "link", link) for link in plan.links),
    ]
    outcome.changes += [(verb, path) for needed, verb, path in steps if needed]


def _stub_content(place: Place, outcome: InstallOutcome) -> bytes | None:
    """What the stub should hold. None: there should be none."""
    if rival := stub.rival(place, outcome.discovery.skills):
        outcome.warnings.append(
            f"{place.short(rival)} already has the name `{paths.STUB_NAME}` and was left alone. "
            "Claude can search with tss-search, but not through the Skill tool."
        )
        if stub.is_installed(place):
            outcome.changes.append(("remove the stub skill", place.stub))
        return None
    if read_or_none(place.stub) != stub.content():
        outcome.changes.append(("write the stub skill", place.stub))
    return stub.content()


def _advise(place: Place, file: SettingsFile, text: str, outcome: InstallOutcome) -> None:
    if entries.has_node_hook(file.values):
        outcome.notes.append(
            "Taking over from the Node version: its hook is replaced, and its cap will go when "
            "you uninstall. Its .mjs files are left for you to delete."
        )
    if os.path.islink(place.settings) or os.path.islink(place.config):
        outcome.warnings.append(
            f"{file.name} is linked to {place.short(os.path.realpath(place.settings))}. "
            "Synced settings carry the cap to machines without tss, where skills then have no "
            "descriptions and no search."
        )
    if text != file.text and not file.writable:
        outcome.warnings.append(f"{file.name} is read-only, so install would stop.")
    ours, taken = links.plan(place)
    outcome.warnings += [f"{place.short(p)} is not tss's link, and was left alone." for p in taken]
    outcome.command_folder = os.path.dirname(ours[0]) if ours and not taken else place.bin
    user = Layer("user", place.settings, replace(file, text=text).values)
    others = [layer for layer in read_layers(place) if layer.scope != "user"]
    outcome.conflicts = conflicts.findings([user, *others], outcome.preferences)


def _index(place: Place, outcome: InstallOutcome, progress: Progress) -> None:
    built = catalogue.rebuild(place, progress=progress)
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
    _stub_content(place, outcome)


def _write_launchers(folder: str, plan: _Plan) -> None:
    for name, content in plan.launchers.items():
        guard.sweep(os.path.join(folder, name))
        write_atomically(os.path.join(folder, name), content, mode=0o755)


def _prove(place: Place, folder: str, plan: _Plan) -> None:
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


def _switch_launchers(place: Place, plan: _Plan) -> None:
    """Launchers that work are replaced only by launchers that have been seen to work."""
    staging = guard.staging_path(place)
    try:
        if _launchers_are_current(place, plan):
            _prove(place, place.bin, plan)
        else:
            _write_launchers(staging, plan)
            _prove(place, staging, plan)
            _write_launchers(place.bin, plan)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write_settings(place: Place, plan: _Plan, outcome: InstallOutcome) -> None:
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


def _add_conveniences(place: Place, plan: _Plan, outcome: InstallOutcome) -> None:
    """tss works without the stub and the links, so a folder that refuses them is no failure."""

    @contextmanager
    def optional(path: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            outcome.changes = [change for change in outcome.changes if change[1] != path]
            outcome.warnings.append(f"Could not write {place.short(path)}: {error.strerror}.")
            if path != place.stub:
                outcome.command_folder = place.bin

    with optional(place.stub):
        content = _stub_content(place, outcome)
        if content is None:
            stub.remove(place)
        elif read_or_none(place.stub) != content:
            write_atomically(place.stub, content, mode=0o644)
    for link in plan.links:
        with optional(link):
            links.make(place, link)


def _apply(place: Place, plan: _Plan, outcome: InstallOutcome, progress: Progress) -> None:
    guard.sweep(place.stub, place.preferences, *receipt.paths_of(place, plan.receipt.state_dir))
    # Until the new launchers are proven, the receipt goes on naming the library in use.
    earlier = _earlier_receipt(place)
    interim = replace(earlier, links=plan.receipt.links, folders=plan.receipt.folders)
    receipt.save(place, interim if earlier.libraries else plan.receipt)
    library.apply(plan.library, progress)
    _index(place, outcome, progress)
    progress("Testing the hook and a search", 0, 0)
    _switch_launchers(place, plan)
    _add_conveniences(place, plan, outcome)
    if read_or_none(place.preferences) != outcome.preferences.to_bytes():
        outcome.preferences.pins = preferences.load(place).pins  # `tss pin` takes no lock.
        preferences.save(place, outcome.preferences)
    _write_settings(place, plan, outcome)
    for folder in library.installed(place):
        if folder.name not in plan.receipt.libraries and folder != library.PACKAGE.parent:
            shutil.rmtree(folder, ignore_errors=True)
    outcome.discovery = catalogue.load(place).discovery  # The first prompt finds a fresh cache.


def install(
    place: Place,
    *,
    cap: int | None,
    suggest: bool | None,
    listing: bool | None,
    dry_run: bool,
    progress: Progress | None = None,
) -> InstallOutcome:
    """Install or upgrade. An option that is None keeps its stored value."""
    progress = progress or (lambda label, done, total: None)
    outcome = InstallOutcome(_choose(place, cap, suggest, listing))
    wanted = wanted_entries(
        place, outcome.preferences, launchers.real_python(), windows=os.name == "nt"
    )
    file = _read_settings(place)
    text, _ = entries.add(file.text, _earlier_receipt(place).settings, wanted)
    _advise(place, file, text, outcome)
    if not dry_run:
        file.require_writable(text)
    new_folders = _new_folders(place)
    with (
        guard.explaining_failures(place),
        library.dependency_files(place, progress) as files,
        nullcontext() if dry_run else guard.alone(place),
    ):
        plan = _plan(place, files, wanted, new_folders)
        _list_changes(place, plan, outcome)
        if dry_run:
            _rehearse(place, outcome, progress)
            outcome.diff = file.diff(text)
        else:
            _apply(place, plan, outcome, progress)
    return outcome
