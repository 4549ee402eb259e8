"""What an install would change, and what the user should know about it. Writes nothing."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tss.common.files import read_or_none
from tss.host.discovery import Discovery
from tss.host.place import STUB_NAME, Place
from tss.host.settings import Layer, read_layers
from tss.install import entries, launchers, library, links, mod, receipt, settings_file, stub
from tss.install.dependencies import Files
from tss.install.entries import Claims, Wanted
from tss.install.library import Library
from tss.install.receipt import Receipt
from tss.install.settings_file import SettingsFile
from tss.store import preferences, state
from tss.store.preferences import Preferences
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
    layers: list[Layer] = field(default_factory=list)  # The settings, as install leaves them.
    command_folder: str = ""  # Where the user finds `tss` and `tss-search`.


@dataclass(frozen=True)
class Plan:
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


def choose(place: Place, options: Mapping[str, Any]) -> Preferences:
    return Preferences(**{**vars(preferences.load(place)), **options})


def new_folders(place: Place) -> list[str]:
    files = [place.stub, *links.candidates(place)]
    return [str(f) for file in files for f in Path(file).parents if not os.path.lexists(f)]


def read_settings(place: Place) -> SettingsFile:
    file = settings_file.read(place)
    settings_file.require_well_formed(file)
    return file


def earlier_receipt(place: Place) -> Receipt:
    values = read_settings(place).values
    presumed = entries.presumed_claims(values, take_over=True)
    return receipt.load(place, values) or Receipt("", "", [], "", settings=presumed)


def make(place: Place, files: Files, wanted: Wanted, made: list[str]) -> Plan:
    python, runtime = launchers.real_python(), library.plan(place, files)
    earlier = earlier_receipt(place)
    ours, _ = links.plan(place)
    return Plan(
        runtime,
        launchers.render(python, str(runtime.folder), windows=os.name == "nt"),
        [link for link in ours if not links.is_made(place, link)],
        Receipt(
            VERSION,
            python,
            libraries=list(dict.fromkeys([runtime.folder.name, *earlier.libraries]))[:2],
            state_dir=state.state_dir(),
            links=sorted({*earlier.links, *ours}),
            folders=sorted({*earlier.folders, *made}),
            settings=earlier.settings,
        ),
        wanted,
    )


def launchers_are_current(place: Place, plan: Plan) -> bool:
    files = {os.path.join(place.bin, name): content for name, content in plan.launchers.items()}
    return all(read_or_none(p) == files[p] and os.access(p, os.X_OK) for p in files)


def list_changes(place: Place, plan: Plan, outcome: InstallOutcome) -> None:
    steps = [
        (plan.library.outdated, "copy tss and its libraries to", str(plan.library.folder.parent)),
        (not launchers_are_current(place, plan), "write the launchers in", place.bin),
        (
            read_or_none(place.preferences) != outcome.preferences.to_bytes(),
            "store the options in",
            place.preferences,
        ),
        *((True, "link", link) for link in plan.links),
    ]
    outcome.changes += [(verb, path) for needed, verb, path in steps if needed]


def stub_content(place: Place, outcome: InstallOutcome) -> bytes | None:
    """What the stub should hold. None: there should be none."""
    if rival := stub.rival(place, outcome.discovery.skills):
        outcome.warnings.append(
            f"{place.short(rival)} already has the name `{STUB_NAME}` and was left alone. "
            "Claude can search with tss-search, but not through the Skill tool."
        )
        if stub.is_installed(place):
            outcome.changes.append(("remove the stub skill", place.stub))
        return None
    if read_or_none(place.stub) != stub.content():
        outcome.changes.append(("write the stub skill", place.stub))
    return stub.content()


def _how_shared(place: Place) -> str:
    """Why settings.json may reach other machines, or ""."""
    target = Path(place.settings).resolve()
    if os.path.islink(place.settings) or os.path.islink(place.config):
        return f"linked to {place.short(str(target))}"
    if any(os.path.lexists(folder / ".git") for folder in target.parents):
        return "under git"
    return ""


def mod_folder(place: Place, outcome: InstallOutcome) -> Path | None:
    """Where the mod should be. None: there should be none."""
    beside_stub, spare = mod.folders(place)
    if not outcome.preferences.mod:
        folder = None
    elif not stub.rival(place, outcome.discovery.skills):
        folder = beside_stub
    elif mod.has_room_in(spare):
        folder = spare
    else:
        outcome.warnings.append(f"{place.short(str(spare))} is taken, so the mod was left out.")
        folder = None
    for other in mod.folders(place):
        if other != folder and mod.is_in(other):
            outcome.changes.append(("remove the mod from", str(other)))
    if folder and mod.outdated(folder):
        outcome.changes.append(("write the mod in", str(folder)))
    return folder


def advise(
    place: Place, file: SettingsFile, text: str, claims: Claims, outcome: InstallOutcome
) -> None:
    """`text` is the file as install would leave it, and `claims` are those from before."""
    cap = file.values.get(entries.CAP)
    if outcome.preferences.cap and cap not in (None, outcome.preferences.cap, *claims.caps):
        outcome.notes.append(
            f"Your own cap of {cap:.0f} gives way until you uninstall. `--cap {cap:.0f}` keeps it."
        )
    if entries.has_node_hook(file.values):
        outcome.notes.append(
            "Taking over from the Node version: its hook is replaced, and its cap will go when "
            "you uninstall. Its .mjs files are left for you to delete."
        )
    if outcome.preferences.cap and (sharing := _how_shared(place)):
        outcome.warnings.append(
            f"{file.name} is {sharing}. "
            "Shared settings carry the cap to machines without tss, where skills then have no "
            "descriptions and no search. `--no-cap` leaves the cap out."
        )
    if text != file.text and not file.writable:
        outcome.warnings.append(f"{file.name} is read-only, so install would stop.")
    taken = [path for path in links.plan(place)[1] if not links.leads_to_tss(path)]
    outcome.warnings += [f"{place.short(p)} is not tss's link, and was left alone." for p in taken]
    linked = [] if taken else links.candidates(place)
    outcome.command_folder = os.path.dirname(linked[0]) if linked else place.bin
    user = Layer("user", place.settings, replace(file, text=text).values)
    # In a home that is reached through a link, the same file is also the project's.
    own = os.path.realpath(place.settings)
    others = [layer for layer in read_layers(place) if os.path.realpath(layer.path) != own]
    outcome.layers = [user, *others]
