"""The steps that every agent's install has. A new file also goes in docs/install.md.

Install does them from the first to the last, and uninstall from the last to the first. The order
makes it safe to stop anywhere: the agent is pointed at the hook only while the hook works, and an
earlier release's files stay until the new one has taken over.
"""

from __future__ import annotations

import glob
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.files import TEMPORARY_SUFFIX, read_or_none, write_atomically
from tss.install import launchers, library, links, receipt, selftest, user_path
from tss.install.job import Change, Changes, Install, Job, Setup, Step, Uninstall
from tss.place import Place
from tss.store import cache, marks, preferences, uses
from tss.version import VERSION

_GITIGNORE_START = b"# Written by `tss install`"


def around(setup: Setup) -> list[Step]:
    """The agent's own steps, with these before and after them."""
    first = [ReceiptFile(), GitIgnore(), Library(), Index(), Launchers(), Links(), WindowsPath()]
    return [*first, *setup.steps, Options(), Tidy()]


class ReceiptFile(Step):
    """Install writes it as it goes. Uninstall removes it last, so that a second run can finish."""

    def uninstall(self, job: Uninstall) -> Changes:
        paths = [job.place.receipt]
        if job.state_dir:
            paths.insert(0, receipt.signpost_path(job.place, job.state_dir))
        yield from removal("remove the receipt", paths)


class GitIgnore(Step):
    """Where the config folder is under git, only the options and pins should show."""

    def install(self, job: Install) -> Changes:
        path = _gitignore_path(job.place)
        if not os.path.lexists(path) or _has_our_gitignore(job.place):
            content = (library.TEMPLATES / "gitignore").read_text("utf-8").encode()
            yield from writing(job, f"write {job.place.short(path)}", {path: content})

    def uninstall(self, job: Uninstall) -> Changes:
        path = _gitignore_path(job.place)
        if _has_our_gitignore(job.place):
            yield from removal(f"remove {job.place.short(path)}", [path])


class Library(Step):
    def install(self, job: Install) -> Changes:
        if not library.is_whole(job.library):
            says = f"copy tss and its libraries to {job.place.short(str(job.library.parent))}"
            yield Change(says, partial(self._build, job))

    def uninstall(self, job: Uninstall) -> Changes:
        folder = os.path.join(job.place.tools, "lib")
        # Optional, because Windows cannot delete a module that a running search has loaded.
        says = f"remove tss and its libraries from {job.place.short(folder)}"
        yield from removal(says, library.installed(job.place), optional=True)
        yield Change("", partial(remove_empty_folders, folder))

    def _build(self, job: Install) -> None:
        library.build(job.library, job.earlier_libraries, job.progress)
        if missing := library.missing_speedups(job.library):
            job.report.notes.append(
                f"Going on without {' and '.join(missing)}, for want of a wheel for this Python. "
                "Results are the same, and indexing is slower."
            )


class Index(Step):
    def install(self, job: Install) -> Changes:
        if job.dry_run:
            self._build(job)
        yield Change("", partial(self._build, job))

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        paths = [place.cache, uses.path_of(place)]
        if _index_is_ours(place):
            paths.append(place.index)
        yield from removal(f"remove the index from {place.short(place.tools)}", paths)

    def _build(self, job: Install) -> None:
        job.skills = job.build_index()


class Launchers(Step):
    """Launchers that work are replaced only by launchers that have been seen to work."""

    def install(self, job: Install) -> Changes:
        place = job.place
        files = launchers.render(place.bin, launchers.real_python(), job.library.name)
        if launchers.are_written(place.bin, files):
            yield Change("", partial(self._test, job, place.bin))
        else:
            says = f"write the launchers in {place.short(place.bin)}"
            yield Change(says, partial(self._switch, job, files))
        yield Change("", partial(self._record, job))

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        paths = [os.path.join(place.bin, name) for name in reversed(launchers.NAMES)]
        yield from removal(f"remove the launchers from {place.short(place.bin)}", paths)
        yield Change("", partial(remove_empty_folders, place.bin))

    def _switch(self, job: Install, files: dict[str, bytes]) -> None:
        staging = _staging_path(job.place)
        try:
            launchers.write(staging, files)
            self._test(job, staging)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        launchers.write(job.place.bin, files)

    def _test(self, job: Install, folder: str) -> None:
        def command(name: str) -> list[str]:
            return launchers.command(folder, name, launchers.real_python())

        place, setup = job.place, job.setup
        job.progress("Testing the hook and a search", 0, 0)
        problem = (
            selftest.search_problem(place, setup, command("tss-search"))
            or selftest.hook_problem(place, setup, [*command("tss-hook"), *setup.arguments])
            or selftest.command_problem(place, setup, command("tss"))
        )
        if problem:
            raise TssError(
                f"The new copy of tss failed its self-test, so settings were left alone: {problem}",
                remedy="Fix that and install again, or run `python3 uninstall.py` to remove the "
                "copy.",
            )

    def _record(self, job: Install) -> None:
        record = job.receipt
        record.release, record.python = VERSION, launchers.real_python()
        record.libraries, record.state_dir = [job.library.name], job.state_dir
        receipt.write(job.place.receipt, record)
        receipt.write_signpost(job.place, job.state_dir)


class Links(Step):
    """`tss` and `tss-search` in the user's own shell."""

    def install(self, job: Install) -> Changes:
        place = job.place
        for link in links.paths(place):
            if links.is_free(link):
                make = partial(links.make, place, link)
                yield Change(f"link {place.short(link)}", make, optional=True)
            elif not links.leads_to_tss(link):
                warning = f"{place.short(link)} is not tss's link, and was left alone."
                job.report.warnings.append(warning)

    def uninstall(self, job: Uninstall) -> Changes:
        place = job.place
        ours = [link for link in links.paths(place) if links.is_ours(place, link)]
        for link in ours:
            yield Change(f"remove {place.short(link)}", partial(os.unlink, link))
        if ours and job.other_installs:
            job.report.notes.append(
                f"tss is still installed in {place.short(job.other_installs[0].config)}. "
                "Run its install again to get the `tss` command back."
            )


class WindowsPath(Step):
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


class Options(Step):
    """After the agent's steps, because 0.1.0 cannot read today's options."""

    def install(self, job: Install) -> Changes:
        place = job.place
        if read_or_none(place.preferences) != job.preferences.to_bytes():
            says = f"store the options in {place.short(place.preferences)}"
            yield Change(says, partial(self._save, job))

    def uninstall(self, job: Uninstall) -> Changes:
        says = f"remove the options and pins in {job.place.short(job.place.preferences)}"
        yield from removal(says, [job.place.preferences])

    def _save(self, job: Install) -> None:
        with marks.lock(job.place):
            if os.path.exists(job.place.preferences):  # `tss pin` may have run meanwhile.
                stored = preferences.load(job.place)
                job.preferences.pins, job.preferences.mutes = stored.pins, stored.mutes
            preferences.save(job.place, job.preferences)


class Tidy(Step):
    """What earlier releases and killed runs have left."""

    def install(self, job: Install) -> Changes:
        in_use = (job.library, library.PACKAGE.parent)
        for folder in library.installed(job.place):
            if folder not in in_use:
                yield Change("", partial(shutil.rmtree, folder, ignore_errors=True))
        yield from removal("", self._leftovers(job))
        yield Change("", partial(receipt.write, job.place.receipt, job.receipt))

    def uninstall(self, job: Uninstall) -> Changes:
        # On a full disk, the cache makes room for the edit of the settings.
        yield from removal("", [*self._leftovers(job), job.place.cache], optional=True)

    def _leftovers(self, job: Job) -> list[str]:
        place = job.place
        starts = [os.path.realpath(place.settings), place.tools + os.sep, place.bin + os.sep]
        patterns = [f"{glob.escape(start)}*{TEMPORARY_SUFFIX}" for start in starts]
        return [_staging_path(place), *(path for each in patterns for path in glob.glob(each))]


def writing(job: Install, says: str, files: dict[str, bytes], *, optional: bool = False) -> Changes:
    """One change that writes those of tss's own files that differ, in the order given."""

    def write() -> None:
        note_new_folders(job, missing_folders(*outdated))
        for path in outdated:
            write_atomically(path, files[path], mode=0o644)

    if outdated := [path for path in files if read_or_none(path) != files[path]]:
        yield Change(says, write, optional)


def removal(says: str, paths: Iterable[str | Path], *, optional: bool = False) -> Changes:
    """One change that removes those of the files and folders that exist."""

    def remove() -> None:
        for path in present:  # All that can go, before raising for the rest.
            shutil.rmtree(path, ignore_errors=True)
        for path in filter(os.path.lexists, present):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path)
            else:
                os.unlink(path)

    if present := [path for path in paths if os.path.lexists(path)]:
        yield Change(says, remove, optional)


def lock_path(place: Place) -> str:
    return os.path.join(place.tools, "install.lock")


def missing_folders(*paths: str) -> list[str]:
    """The folders that writing these files would make."""
    return [str(f) for path in paths for f in Path(path).parents if not os.path.lexists(f)]


def note_new_folders(job: Install, folders: list[str]) -> None:
    """Uninstall removes them if they are empty."""
    job.receipt.folders = sorted({*job.receipt.folders, *folders})


def remove_empty_folders(*folders: str | Path) -> None:
    for folder in sorted(map(str, folders), reverse=True):  # Children before their parents.
        with suppress(OSError):
            os.rmdir(folder)


def _staging_path(place: Place) -> str:
    """Where new launchers are tried out."""
    return os.path.join(place.tools, "bin.staged")


def _gitignore_path(place: Place) -> str:
    return os.path.join(place.tools, ".gitignore")


def _has_our_gitignore(place: Place) -> bool:
    return (read_or_none(_gitignore_path(place)) or b"").startswith(_GITIGNORE_START)


def _index_is_ours(place: Place) -> bool:
    """False for the Node tool's index, or a damaged one, which may hold the user's only copy."""
    try:
        return bool(lightjson.loads(read_or_none(place.index) or b"")["format"] == cache.INDEX_KIND)
    except (ValueError, LookupError, TypeError):
        return False
