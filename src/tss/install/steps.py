"""The steps of an install. To add one, write a class here and give it its place in STEPS.
A file that it writes also goes in `Tidy._leftovers`, in `foreign_files` if it lies in skill-tools,
and in the table in docs/install.md.

A step looks at the disk and yields the changes that are still needed, each with its wording.
Install does them from the first step to the last, uninstall from the last to the first, and a dry
run only prints them. The order makes it safe to stop anywhere: the settings name the hook only
while it works. Uninstall runs on a bare Python, so nothing here imports a dependency.
"""

from __future__ import annotations

import glob
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from tss.agents.claude.paths import STUB_NAME, stub_path
from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.files import TEMPORARY_SUFFIX, read_or_none, remove_quietly, write_atomically
from tss.common.locking import Lock
from tss.install import (
    entries,
    launchers,
    library,
    links,
    mod,
    receipt,
    selftest,
    settings_file,
    settings_plan,
    stub,
    user_path,
)
from tss.install.claims import Claims
from tss.install.job import Change, Install, Job, Uninstall
from tss.install.launchers import Runtime
from tss.install.settings_file import SettingsFile
from tss.place import Place
from tss.store import cache, pins, preferences
from tss.version import VERSION

Changes = Iterator[Change]

_MAX_RUNTIMES = 4
_REBUILD_WAIT_S = 60


class Step(Protocol):
    def install(self, job: Install) -> Changes: ...

    def uninstall(self, job: Uninstall) -> Changes: ...


class ReceiptFile:
    """The receipt. It comes first, so that it knows of every folder that install makes."""

    def install(self, job: Install) -> Changes:
        job.receipt.links = sorted({*job.receipt.links, *links.ours_or_free(job.place)})
        yield Change("", partial(_save_receipt, job))

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        yield Change("", partial(remove_empty_folders, *job.receipt.folders))
        paths = receipt.paths(place, job.state_dir)
        if job.leaves_our_cap:
            paths.remove(receipt.kept_cap_path(place))
            yield Change("", partial(receipt.save_kept_cap, place, job.receipt.settings))
        yield from _removal("remove the receipt", reversed(paths))
        yield Change("", partial(remove_quietly, lock_path(place)))


class GitIgnore:
    """Where the config folder is under git, only the options and pins should show."""

    def install(self, job: Install) -> Changes:
        path = _gitignore_path(job.place)
        content = (library.TEMPLATES / "gitignore").read_text("utf-8").encode()
        if not os.path.lexists(path) or (_has_our_gitignore(path) and _differs(path, content)):
            says = f"write {job.place.short(path)}"
            yield Change(says, partial(write_atomically, path, content, mode=0o644))

    def uninstall(self, job: Uninstall) -> Changes:
        path = _gitignore_path(job.place)
        if _has_our_gitignore(path):
            yield from _removal(f"remove {job.place.short(path)}", [path])


class Library:
    def install(self, job: Install) -> Changes:
        job.report.warnings += job.library.notes
        says = f"copy tss and its libraries to {job.place.short(str(job.library.folder.parent))}"
        copy = partial(library.apply, job.library, job.progress)
        yield Change(says if job.library.outdated else "", copy)

    def uninstall(self, job: Uninstall) -> Changes:
        folder = os.path.join(job.place.tools, "lib")
        if copies := library.installed(job.place):
            # Optional, because Windows cannot delete a module that a running search has loaded.
            says = f"remove tss and its libraries from {job.place.short(folder)}"
            yield Change(says, partial(_remove, copies), optional=True)
        yield Change("", partial(remove_empty_folders, folder))


class Index:
    def install(self, job: Install) -> Changes:
        yield Change("", job.build_index)

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        paths = [place.cache, *_temporary_siblings(place.index)]
        if _index_is_ours(place):
            paths.append(place.index)
        if any(map(os.path.lexists, paths)):
            says = f"remove the index and its cache from {place.short(place.tools)}"
            yield Change(says, partial(self._remove, place))
        for folder in cache.spare_folders(place):
            yield Change(f"remove {place.short(folder)}", partial(_remove, [folder]), optional=True)

    def _remove(self, place: Place) -> None:
        with ExitStack() as stack:
            with suppress(OSError):  # No room for a lock file, so nobody holds one.
                # A rebuild under way would put the index back.
                stack.enter_context(Lock(cache.lock_path(place), wait_s=_REBUILD_WAIT_S))
            _remove(_temporary_siblings(place.index))
            if _index_is_ours(place):
                os.unlink(place.index)
            shutil.rmtree(place.cache, ignore_errors=True)
        _remove([place.cache])  # Windows cannot delete the lock while it is held.


class Launchers:
    """Launchers that work are replaced only by launchers that have been seen to work."""

    def install(self, job: Install) -> Changes:
        place = job.place
        ours = Runtime(launchers.real_python(), job.library.folder.name)
        runtimes = self._runtimes(job, ours)
        files = launchers.render(runtimes)
        if launchers.are_written(place.bin, files):
            yield Change("", partial(self._test, job, place.bin, ours))
        else:
            says = f"write the launchers in {place.short(place.bin)}"
            yield Change(says, partial(self._switch, job, files, ours))
        yield Change("", partial(self._record, job, ours, runtimes))

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        paths = [os.path.join(place.bin, name) for name in launchers.NAMES]
        yield from _removal(f"remove the launchers from {place.short(place.bin)}", paths)
        yield Change("", partial(remove_empty_folders, place.bin))

    def _runtimes(self, job: Install, ours: Runtime) -> list[Runtime]:
        """Other machines keep their Pythons. All run one release, since they share its files."""
        runtimes = job.receipt.runtimes
        if job.receipt.runtime_here() != ours:
            runtimes = [ours, *(other for other in runtimes if other.python != ours.python)]
        return [
            runtime if _is_this_release(job, runtime) else Runtime(runtime.python, ours.library)
            for runtime in runtimes[:_MAX_RUNTIMES]
        ]

    def _switch(self, job: Install, files: dict[str, bytes], ours: Runtime) -> None:
        staging = _staging_path(job.place)
        try:
            launchers.write(staging, files)
            self._test(job, staging, ours)
            launchers.write(job.place.bin, files)
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _test(self, job: Install, folder: str, ours: Runtime) -> None:
        job.progress("Testing the hook and a search", 0, 0)
        problem = (
            selftest.search_problem(job.place, launchers.command(folder, "tss-search", ours))
            or selftest.hook_problem(job.place, launchers.command(folder, "tss-hook", ours))
            or selftest.command_problem(job.place, launchers.command(folder, "tss", ours))
        )
        if problem:
            raise TssError(
                f"The new copy of tss failed its self-test, so settings were left alone: {problem}",
                remedy="Fix that and install again, or run `python3 uninstall.py` to remove the "
                "copy.",
            )

    def _record(self, job: Install, ours: Runtime, runtimes: list[Runtime]) -> None:
        record = job.receipt
        record.release, record.python, record.runtimes = VERSION, ours.python, runtimes
        record.libraries = list(dict.fromkeys([ours.library, *record.libraries]))[:2]
        _save_receipt(job)


class Links:
    """`tss` and `tss-search` in the user's own shell."""

    def install(self, job: Install) -> Changes:
        place = job.place
        for path in links.taken(place):
            if not links.leads_to_tss(path):
                warning = f"{place.short(path)} is not tss's link, and was left alone."
                job.report.warnings.append(warning)
        for link in links.ours_or_free(place):
            if not links.is_made(place, link):
                make = partial(links.make, place, link)
                yield Change(f"link {place.short(link)}", make, optional=True)

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        for link in sorted({*job.receipt.links, *links.paths(place)}, reverse=True):
            if not links.is_ours(place, link):
                continue
            if job.other_installs and link in links.paths(place):
                other = job.other_installs[0]
                says = f"link {place.short(link)} to {place.short(other.bin)}"
                yield Change(says, partial(links.hand_over, link, other), optional=True)
            else:
                yield Change(f"remove {place.short(link)}", partial(os.unlink, link))


class WindowsPath:
    """What the links do elsewhere."""

    def install(self, job: Install) -> Changes:
        place = job.place
        if user_path.applies(place) and not user_path.has(place.bin):
            says = f"add {place.short(place.bin)} to your PATH, for new terminals"
            yield Change(says, partial(user_path.add, place.bin), optional=True)

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        if user_path.applies(place) and user_path.has(place.bin):
            says = f"remove {place.short(place.bin)} from your PATH"
            yield Change(says, partial(user_path.remove, place.bin), optional=True)


class Stub:
    def install(self, job: Install) -> Changes:
        place = job.place
        if rival := stub.rival(place, job.discovery.skills):
            job.report.warnings.append(
                f"{place.short(rival)} already has the name `{STUB_NAME}` and was left alone. "
                "Claude can search with tss-search, but not through the Skill tool."
            )
            yield from self._removal(place)
        elif _differs(stub_path(place), stub.content()):
            write = partial(write_atomically, stub_path(place), stub.content(), mode=0o644)
            yield Change(
                f"write the stub skill {place.short(stub_path(place))}", write, optional=True
            )

    def uninstall(self, job: Uninstall) -> Changes:
        if not job.sharing(lambda place: stub_path(place)):
            yield from self._removal(job.place)

    def _removal(self, place: Place) -> Changes:
        if stub.is_installed(place):
            says = f"remove the stub skill {place.short(stub_path(place))}"
            yield Change(says, partial(stub.remove, place), optional=True)


class Mod:
    def install(self, job: Install) -> Changes:
        place = job.place
        wanted = self._folder(job)
        for folder in mod.folders(place):
            if folder != wanted:
                yield from self._removal(place, folder)
            elif mod.outdated(folder):
                says = f"write the mod in {place.short(str(folder))}"
                yield Change(says, partial(mod.write, folder), optional=True)

    def uninstall(self, job: Uninstall) -> Changes:
        if not job.sharing(lambda place: stub_path(place)):
            for folder in mod.folders(job.place):
                yield from self._removal(job.place, folder)

    def _folder(self, job: Install) -> Path | None:
        beside_stub, spare = mod.folders(job.place)
        if not job.preferences.mod:
            return None
        if not stub.rival(job.place, job.discovery.skills):
            return beside_stub
        if mod.has_room_in(spare):
            return spare
        job.report.warnings.append(f"{job.place.short(str(spare))} is taken, so there is no mod.")
        return None

    def _removal(self, place: Place, folder: Path) -> Changes:
        if mod.is_in(folder):
            says = f"remove the mod from {place.short(str(folder))}"
            yield Change(says, partial(mod.remove, folder), optional=True)
        if mod.has_room_in(folder) or stub.is_installed(place):
            yield Change("", partial(mod.remove_empty_folders, folder))


class Options:
    def install(self, job: Install) -> Changes:
        place = job.place
        job.preferences.pins = preferences.load(place).pins
        if _differs(place.preferences, job.preferences.to_bytes()):
            says = f"store the options in {place.short(place.preferences)}"
            yield Change(says, partial(self._save, job))

    def uninstall(self, job: Uninstall) -> Changes:
        says = f"remove the options and pins in {job.place.short(job.place.preferences)}"
        yield from _removal(says, [job.place.preferences])

    def _save(self, job: Install) -> None:
        with pins.lock(job.place):
            job.preferences.pins = preferences.load(job.place).pins
            preferences.save(job.place, job.preferences)


class Settings:
    """The cap, the rules and the hook entries in settings.json."""

    def install(self, job: Install) -> Changes:
        file = settings_file.read(job.place)
        settings_plan.advise_on_install(job, file)
        yield from self._edit(job, file, partial(settings_plan.with_entries, job))
        yield Change("", partial(self._record, job))

    def uninstall(self, job: Uninstall) -> Changes:
        file = settings_file.read(job.place)
        settings_plan.advise_on_uninstall(job, file)
        job.receipt.settings = settings_plan.claims_for(job, file)
        yield from self._edit(job, file, partial(settings_plan.without_entries, job))

    def _edit(self, job: Job, file: SettingsFile, change: settings_file.Edit) -> Changes:
        report = job.report
        report.settings = change(file)
        report.diff = file.diff(report.settings)
        if report.settings == file.text:
            return
        if not file.writable:
            report.warnings.append(f"{file.name} is read-only, so a real run would stop.")

        def edit() -> None:
            edited = settings_file.edit(job.place, change, state_dir=job.state_dir)
            report.settings, report.diff = edited.text, edited.diff
            if edited.backup:
                report.changes.append(f"back up {file.name} as {job.place.short(edited.backup)}")

        yield Change(f"edit {file.name}", edit)

    def _record(self, job: Install) -> None:
        job.receipt.settings = entries.claims_in(job.settings_afterwards) or Claims()
        _save_receipt(job)
        remove_quietly(receipt.kept_cap_path(job.place))


class Tidy:
    """What earlier releases and killed runs have left, and the cache."""

    def install(self, job: Install) -> Changes:
        record = job.receipt
        in_use = {*record.libraries, *(runtime.library for runtime in record.runtimes)}
        for folder in library.installed(job.place):
            if folder.name not in in_use and folder != library.PACKAGE.parent:
                yield Change("", partial(shutil.rmtree, folder, ignore_errors=True))
        yield Change("", partial(_remove, self._leftovers(job)))
        yield Change("", job.refresh_cache)  # So that the first prompt finds it fresh.

    def uninstall(self, job: Uninstall) -> Changes:
        yield Change("", partial(_remove, self._leftovers(job)))
        # On a full disk, this makes room for the edit of the settings, which comes next.
        for path in map(str, Path(job.place.cache).glob("*")):
            if path != cache.lock_path(job.place):
                yield Change("", partial(remove_quietly, path))

    def _leftovers(self, job: Job) -> list[str]:
        place = job.place
        written = [
            place.settings,
            stub_path(place),
            place.preferences,
            _gitignore_path(place),
            *receipt.paths(place, job.state_dir),
            *(os.path.join(place.bin, name) for name in launchers.NAMES),
            *(str(folder / name) for folder in mod.folders(place) for name in mod.FILES),
        ]
        leftovers = [sibling for path in written for sibling in _temporary_siblings(path)]
        if job.state_dir:
            backups = Path(settings_file.backup_folder(job.state_dir))
            leftovers += map(str, backups.glob(f"*{TEMPORARY_SUFFIX}"))
        return [*leftovers, _staging_path(place)]


STEPS: tuple[Step, ...] = (
    ReceiptFile(),
    GitIgnore(),
    Library(),
    Index(),
    Launchers(),
    Links(),
    WindowsPath(),
    Stub(),
    Mod(),
    Options(),
    Settings(),
    Tidy(),
)


def lock_path(place: Place) -> str:
    return os.path.join(place.tools, "install.lock")


def foreign_files(place: Place) -> list[str]:
    """What is in skill-tools and is not tss's."""
    tools = Path(place.tools)
    shared = [tools / "bin", tools / "lib"]
    ours = {*shared, *library.installed(place), *(tools / "bin" / n for n in launchers.NAMES)}
    ours.update(map(Path, (place.cache, place.preferences, place.receipt)))
    ours.update(map(Path, (lock_path(place), _staging_path(place))))
    if _index_is_ours(place):
        ours.add(Path(place.index))
    if _has_our_gitignore(_gitignore_path(place)):
        ours.add(Path(_gitignore_path(place)))
    found = [path for folder in (tools, *shared) for path in sorted(folder.glob("*"))]
    return [str(path) for path in found if path not in ours and path.suffix != TEMPORARY_SUFFIX]


def remove_empty_folders(*folders: str) -> None:
    for folder in sorted(folders, reverse=True):  # Children before their parents.
        with suppress(OSError):
            os.rmdir(folder)


def _removal(says: str, paths: Iterable[str]) -> Changes:
    if present := [path for path in paths if os.path.lexists(path)]:
        yield Change(says, partial(_remove, present))


def _remove(paths: Iterable[str | Path]) -> None:
    """Remove all that can be removed, and then raise for whatever is left."""
    paths = list(paths)
    for path in paths:
        shutil.rmtree(path, ignore_errors=True)
    for path in filter(os.path.lexists, paths):
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        else:
            os.unlink(path)


def _is_this_release(job: Install, runtime: Runtime) -> bool:
    """Whether its library has the same code of tss's own. A Windows clone may have CRLF."""
    folder = job.library.folder.with_name(runtime.library)
    own = {name: path for name, path in job.library.files.items() if name.startswith("tss/")}
    return folder == job.library.folder or all(
        (read_or_none(folder / name) or b"").splitlines() == path.read_bytes().splitlines()
        for name, path in own.items()
    )


def _differs(path: str, content: bytes) -> bool:
    return read_or_none(path) != content


def _save_receipt(job: Install) -> None:
    receipt.save(job.place, job.receipt, job.state_dir)


def _temporary_siblings(path: str) -> list[str]:
    """What a killed `write_atomically` of this file has left."""
    return glob.glob(f"{glob.escape(os.path.realpath(path))}.*{TEMPORARY_SUFFIX}")


def _staging_path(place: Place) -> str:
    """Where new launchers are tried out."""
    return os.path.join(place.tools, "bin.staged")


def _gitignore_path(place: Place) -> str:
    return os.path.join(place.tools, ".gitignore")


def _has_our_gitignore(path: str) -> bool:
    return os.path.isfile(path) and Path(path).read_bytes().startswith(
        b"# Written by `tss install`"
    )


def _index_is_ours(place: Place) -> bool:
    """False for the Node tool's index, or a damaged one, which may hold the user's only copy."""
    try:
        return bool(lightjson.loads(read_or_none(place.index) or b"")["format"] == cache.INDEX_KIND)
    except (ValueError, LookupError, TypeError):
        return False
