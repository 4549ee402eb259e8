"""Install and uninstall: go through the steps, one process at a time."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from tss.common.errors import TssError
from tss.common.files import is_disk_full, remove_quietly
from tss.common.locking import Lock
from tss.common.progress import Progress
from tss.install import library, links, receipt, steps
from tss.install.job import Change, Install, Job, Report, Setup, Uninstall
from tss.install.receipt import Receipt
from tss.place import Place
from tss.skill import Skill
from tss.store import preferences, state
from tss.store.preferences import Preferences

_LOCK_WAIT_S = 120


def install(
    place: Place,
    setup: Setup,
    options: Mapping[str, Any],
    *,
    other_agents: Sequence[Place],
    earlier_libraries: list[Path],
    build_index: Callable[[], Sequence[Skill]],
    progress: Progress,
    dry_run: bool,
) -> Install:
    """Install, upgrade or repair. `options` holds the fields of Preferences to change."""

    def start() -> Install:
        state_dir = state.state_dir()
        others = receipt.other_installs(place, state_dir)
        record = receipt.load(place) or Receipt()
        job = Job(place, setup, dry_run, record, state_dir, others, Report())
        return Install(
            **vars(job),
            preferences=Preferences(**{**vars(_stored_preferences(job, other_agents)), **options}),
            library=library.folder_in(place),
            earlier_libraries=earlier_libraries,
            build_index=build_index,
            progress=progress,
        )

    job = start()
    _check(job)
    new_folders = steps.missing_folders(place.tools, *links.paths(place))
    with ExitStack() as stack:
        if not dry_run:
            stack.enter_context(_alone(place))
            job = start()  # Another install may have run while this one waited.
        steps.note_new_folders(job, new_folders)
        job.report.next_step = setup.next_step
        for step in steps.around(setup):
            _go_through(job, step.install(job))
    return job


def uninstall(place: Place, setup: Setup, *, keep_cap: bool, dry_run: bool) -> Uninstall:
    def start() -> Uninstall:
        record = receipt.load(place) or Receipt()
        state_dir = record.state_dir if os.path.isdir(record.state_dir) else ""
        if not state_dir:
            with suppress(ImportError):
                state_dir = state.state_dir()
        others = receipt.other_installs(place, state_dir)
        return Uninstall(place, setup, dry_run, record, state_dir, others, Report(), keep_cap)

    with explaining_failures(place):
        # An agent's steps may want a dependency, such as tomlkit.
        sys.path += map(str, filter(library.has_packages, library.installed(place)))
        job = start()
        _check(job)
        with ExitStack() as stack:
            if not dry_run and os.path.isdir(place.tools):
                try:
                    stack.enter_context(_alone(place))
                except OSError as error:
                    if not is_disk_full(error):  # With no room for a lock, nobody holds one.
                        raise
                job = start()
            for step in reversed(steps.around(setup)):
                _go_through(job, step.uninstall(job))
        if not dry_run:
            remove_quietly(steps.lock_path(place))  # Windows cannot delete it while it is held.
            steps.remove_empty_folders(place.tools, *job.receipt.folders)
    return job


def _check(job: Job) -> None:
    for step in job.setup.steps:
        step.check(job)


def _go_through(job: Job, changes: Iterable[Change]) -> None:
    for change in changes:
        try:
            if not job.dry_run:
                change.do()
        except OSError as error:
            if not change.optional:
                raise
            job.report.warnings.append(f"Could not {change.says}: {error.strerror or error}.")
        else:
            if change.says:
                job.report.changes.append(change.says)


def _stored_preferences(job: Job, other_agents: Sequence[Place]) -> Preferences:
    """A first install takes over what the user has already chosen elsewhere."""
    stored = preferences.load(job.place)
    if os.path.exists(job.place.preferences):
        return stored
    for profile in job.sharing(lambda place: place.settings):  # These two live in that file.
        theirs = preferences.load_or_default(profile)
        stored.cap, stored.listing = theirs.cap, theirs.listing
    for theirs in map(preferences.load_or_default, other_agents):
        if theirs.pins or theirs.mutes:
            stored.pins, stored.mutes = theirs.pins, theirs.mutes
            break
    return stored


@contextmanager
def _alone(place: Place) -> Iterator[None]:
    with Lock(steps.lock_path(place), wait_s=_LOCK_WAIT_S) as held:
        if not held:
            raise TssError(
                "Another tss install or uninstall is still running.",
                remedy="Wait for it to finish, then run the same command again.",
            )
        yield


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
