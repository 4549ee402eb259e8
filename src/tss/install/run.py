"""Install and uninstall: go through the steps, one process at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tss.agents.claude.paths import stub_path
from tss.common.errors import TssError
from tss.common.files import is_disk_full, remove_quietly
from tss.common.locking import Lock
from tss.common.progress import Progress, unreported
from tss.install import entries, links, receipt, settings_file, settings_plan, steps
from tss.install.dependencies import Files
from tss.install.job import Change, Install, Report, Uninstall
from tss.place import Place
from tss.store import preferences, state
from tss.store.preferences import Preferences

_LOCK_WAIT_S = 120
_LOCK_TRIES = 10


def install(
    place: Place,
    options: Mapping[str, Any],
    libraries: Files,
    *,
    dry_run: bool,
    progress: Progress = unreported,
) -> Install:
    """Install, upgrade or repair. `options` holds the fields of Preferences to change."""
    files = [stub_path(place), *links.paths(place)]
    new_folders = {str(f) for file in files for f in Path(file).parents if not os.path.lexists(f)}

    def start() -> Install:
        file = settings_file.read(place)
        settings_file.require_well_formed(file)
        state_dir = state.state_dir()
        record = receipt.load(place, file.values) or receipt.Receipt()
        record.folders = sorted({*record.folders, *new_folders})
        chosen = Preferences(**{**vars(_stored_preferences(place, file.values)), **options})
        others = receipt.other_installs(place, state_dir)
        return Install(place, record, state_dir, others, Report(), chosen, libraries, progress)

    job = start()
    with explaining_failures(place), ExitStack() as stack:
        if not dry_run:
            file = settings_file.read(place)
            file.require_writable(settings_plan.with_entries(job, file))
            stack.enter_context(_alone(place))
            job = start()  # Another install may have run while this one waited.
        for step in steps.STEPS:
            _go_through(step.install(job), job.report, dry_run=dry_run)
    return job


def uninstall(place: Place, *, keep_cap: bool, dry_run: bool) -> Uninstall:
    def start() -> Uninstall:
        state_dir = receipt.state_dir(place)
        record = receipt.load(place, settings_file.read(place).values) or receipt.Receipt()
        others = receipt.other_installs(place, state_dir)
        return Uninstall(place, record, state_dir, others, Report(), keep_cap)

    job = start()
    with explaining_failures(place):
        with ExitStack() as stack:
            if not dry_run and os.path.isdir(place.tools):
                file = settings_file.read(place)
                file.require_writable(settings_plan.without_entries(job, file))
                _lock_if_there_is_room(place, stack)
                job = start()
            for step in reversed(steps.STEPS):
                _go_through(step.uninstall(job), job.report, dry_run=dry_run)
        if not dry_run:
            if os.name == "nt":  # There the last step could not delete it, since it was held.
                remove_quietly(steps.lock_path(place))
            steps.remove_empty_folders(place.tools, *job.receipt.folders)
    return job


def _go_through(changes: Iterable[Change], report: Report, *, dry_run: bool) -> None:
    for change in changes:
        try:
            if not dry_run:
                change.do()
        except OSError as error:
            if not change.optional:
                raise
            report.warnings.append(f"Could not {change.says}: {error.strerror or error}.")
        else:
            if change.says:
                report.changes.append(change.says)


def _stored_preferences(place: Place, settings: Any) -> Preferences:
    """A first install keeps the cap and the deny rule that another install put in the settings."""
    stored = preferences.load(place)
    claims = entries.claims_in(settings)
    if claims and not os.path.exists(place.preferences):
        stored.cap = int(claims.caps[0]) if claims.caps else None
        stored.listing = "deny" not in claims.rules
    return stored


@contextmanager
def _alone(place: Place) -> Iterator[None]:
    for tries_left in reversed(range(_LOCK_TRIES)):
        lock = Lock(steps.lock_path(place), wait_s=_LOCK_WAIT_S)
        with lock as held:
            if not held:
                raise TssError(
                    "Another tss install or uninstall is still running.",
                    remedy="Wait for it to finish, then run the same command again.",
                )
            if lock.is_in_place() or not tries_left:  # An uninstall ends by deleting it.
                yield
                return


def _lock_if_there_is_room(place: Place, stack: ExitStack) -> None:
    """Where the lock file cannot be made, nobody else holds it."""
    try:
        stack.enter_context(_alone(place))
    except OSError as error:
        if not is_disk_full(error):
            raise


@contextmanager
def explaining_failures(place: Place) -> Iterator[None]:
    """Every step is safe to stop at, so the remedy is always to run the command again."""
    try:
        yield
    except OSError as error:
        path = error.filename2 or error.filename
        where = f" at {place.short(os.fsdecode(path))}" if isinstance(path, (str, bytes)) else ""
        fix = "Free some space" if is_disk_full(error) else "Fix that"
        raise TssError(
            f"Stopped{where}: {error.strerror or error}.",
            remedy=f"{fix}, then run the same command again to finish. Your settings are intact.",
        ) from None
