"""Uninstall: restore the settings first, then remove only what is ours. Standard library only."""

from __future__ import annotations

import os
import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from tss.common import lightjson
from tss.common.files import TEMPORARY_SUFFIX, read_or_none
from tss.common.locking import Lock
from tss.host.place import Place
from tss.install import entries, guard, launchers, library, links, mod, receipt, settings_file, stub
from tss.install.receipt import Receipt
from tss.install.settings_file import SettingsFile

# As in tss.index, which cannot be imported on a bare Python. A test keeps them equal.
_INDEX_KIND = "toolsearch-for-skills index"
_INDEX_LOCK = "lock"
_REBUILD_WAIT_S = 60


@dataclass
class UninstallOutcome:
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # What is in skill-tools and is not ours.
    diff: str = ""
    backup: str = ""
    cap: int | None = None  # As the user's settings have it afterwards.
    cap_is_ours: bool = False  # Kept on request, for a later uninstall to undo.
    warnings: list[str] = field(default_factory=list)


def _index_is_ours(place: Place) -> bool:
    """False for the Node tool's index, or a damaged one, which may hold the user's only copy."""
    try:
        return bool(lightjson.loads(read_or_none(place.index) or b"")["format"] == _INDEX_KIND)
    except (ValueError, LookupError, TypeError):
        return False


def _our_paths(place: Place, record: Receipt, *, cap_stays: bool) -> list[str]:
    """What to remove, in order. What `tss uninstall` needs to run again goes last."""
    tools = Path(place.tools)
    known = {*record.links, *links.candidates(place)}
    our_links = sorted((link for link in known if links.is_ours(place, link)), reverse=True)
    programs = [os.path.join(place.bin, name) for name in launchers.NAMES]
    commands = [path for path in (*our_links, *programs) if Path(path).stem == "tss"]
    libraries = sorted(library.installed(place), key=lambda f: f == library.PACKAGE.parent)
    main_receipt, spare_receipt = receipt.paths_of(place, record.state_dir)
    paths: list[str | Path] = [
        *(folder / mod.MODULE for folder in mod.folders(place) if mod.is_in(folder)),
        *([place.stub] if stub.is_installed(place) else []),
        *(path for path in (*our_links, *programs) if path not in commands),
        *([place.index] if _index_is_ours(place) else []),
        place.preferences,
        place.cache,
        guard.staging_path(place),
        *tools.glob(f"*{TEMPORARY_SUFFIX}"),
        *tools.glob(f"bin/*{TEMPORARY_SUFFIX}"),
        *commands,
        *libraries,
        *([] if cap_stays else [spare_receipt]),
        main_receipt,
    ]
    return [str(path) for path in paths if os.path.lexists(path)]


def _strangers(place: Place, ours: list[str]) -> list[str]:
    tools = Path(place.tools)
    shared = [tools / "bin", tools / "lib"]
    found = [path for folder in (tools, *shared) for path in sorted(folder.glob("*"))]
    known = {*ours, *map(str, shared), guard.lock_path(place)}
    return [str(path) for path in found if str(path) not in known]


def _remove(place: Place, paths: list[str], record: Receipt) -> None:
    def remove_empty_folders(*folders: str) -> None:
        for folder in sorted(folders, reverse=True):  # Children before their parents.
            with suppress(OSError):
                os.rmdir(folder)

    for folder in mod.folders(place):
        if mod.has_room_in(folder) or stub.is_installed(place):
            guard.sweep(*(str(folder / name) for name in mod.FILES))
            mod.remove(folder)
    for path in filter(os.path.lexists, paths):
        if path == place.receipt:  # It alone knows which folders were ours.
            remove_empty_folders(*record.folders)
        if path == place.stub:
            stub.remove(place)
        elif os.path.isdir(path) and not os.path.islink(path):
            # Windows cannot delete the compiled modules that this very process has loaded.
            shutil.rmtree(path, ignore_errors=os.name == "nt")
        else:
            os.unlink(path)
    with suppress(OSError):
        os.unlink(guard.lock_path(place))
    remove_empty_folders(place.bin, os.path.join(place.tools, "lib"), place.tools, *record.folders)


def uninstall(place: Place, *, keep_cap: bool, dry_run: bool) -> UninstallOutcome:
    file = settings_file.read(place)
    stored = receipt.load(place, file.values)
    record = stored or Receipt("", "", [], receipt.state_dir(place))
    claims = stored.settings if stored else entries.presumed_claims(file.values, take_over=False)
    outcome = UninstallOutcome()

    def edit(file: SettingsFile) -> str | None:
        text = entries.remove(file.text, claims, keep_cap=keep_cap)
        values = SettingsFile(place, text=text).values
        cap = values.get(entries.CAP)
        outcome.cap = int(cap) if type(cap) is float and cap.is_integer() else None
        outcome.cap_is_ours = keep_cap and cap in claims.caps
        outcome.warnings = []
        if not stored and text != file.text:
            outcome.warnings.append("There was no receipt, so any cap from before tss is unknown.")
            if entries.DENY_LISTING in entries.rules_in(values, "deny"):
                outcome.warnings.append(
                    f"The deny rule `Skill` is still in {file.name}. Remove it if it came from "
                    "`--no-listing`."
                )
        return text

    text = edit(file)
    with guard.explaining_failures(place):
        outcome.removed = _our_paths(place, record, cap_stays=outcome.cap_is_ours)
        outcome.kept = _strangers(place, outcome.removed)
        if dry_run:
            outcome.diff = file.diff(text)
            if outcome.diff and not file.writable:
                outcome.warnings.append(f"{file.name} is read-only, so uninstall would stop.")
            return outcome
        file.require_writable(text)
        with ExitStack() as locks:
            if os.path.isdir(place.tools):
                locks.enter_context(guard.alone(place))
            outcome.diff, outcome.backup = guard.edit_settings(
                place, edit, state_dir=record.state_dir
            )
            if os.path.isdir(place.cache):  # A rebuild under way would put the index back.
                locks.enter_context(
                    Lock(os.path.join(place.cache, _INDEX_LOCK), wait_s=_REBUILD_WAIT_S)
                )
            if os.name == "nt":  # An open file cannot be deleted there.
                locks.close()
            guard.sweep(place.stub, *receipt.paths_of(place, record.state_dir))
            if outcome.cap_is_ours:
                receipt.save_kept_cap(place, record, claims)
            outcome.removed = _our_paths(place, record, cap_stays=outcome.cap_is_ours)
            _remove(place, outcome.removed, record)
    return outcome
