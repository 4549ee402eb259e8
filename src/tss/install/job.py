"""What the steps of one install or uninstall share, and what they have to report."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tss.common.progress import Progress
from tss.install import entries
from tss.install.dependencies import Files
from tss.install.library import Library, plan
from tss.install.receipt import Receipt
from tss.install.settings_file import SettingsFile
from tss.place import Place
from tss.store.preferences import Preferences

if TYPE_CHECKING:
    from tss.agents.claude.discovery import Discovery


@dataclass(frozen=True)
class Change:
    says: str  # As a dry run prints it, beginning with a verb. "" is not worth printing.
    do: Callable[[], object]
    optional: bool = False  # If the disk refuses it, warn and go on.


@dataclass
class Report:
    changes: list[str] = field(default_factory=list)
    diff: str = ""  # Of settings.json.
    settings: str | None = None  # Its text afterwards.
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class Job:
    place: Place
    receipt: Receipt  # The steps of an install bring it up to date.
    state_dir: str  # "" on a bare Python that has no receipt to name it.
    other_installs: list[Place]  # The other config folders on this machine that have tss.
    report: Report

    @property
    def settings_afterwards(self) -> Any:
        return SettingsFile(self.place, text=self.report.settings).values

    def sharing(self, path_in: Callable[[Place], str]) -> list[Place]:
        """The other installs in which a path leads to the same file as it does here."""
        target = os.path.realpath(path_in(self.place))
        return [p for p in self.other_installs if os.path.realpath(path_in(p)) == target]


@dataclass
class Uninstall(Job):
    keep_cap: bool

    @property
    def leaves_our_cap(self) -> bool:
        """Whether `--keep-cap` has kept one that a later uninstall should undo."""
        values = self.settings_afterwards
        is_ours = values.get(entries.CAP) in self.receipt.settings.caps
        return self.keep_cap and is_ours and not entries.our_hooks(values)


@dataclass
class Install(Job):
    preferences: Preferences
    dependency_files: Files
    progress: Progress

    @cached_property
    def library(self) -> Library:
        return plan(self.place, self.dependency_files)

    def build_index(self) -> None:
        self.discovery = self._index(self.place)

    @cached_property
    def discovery(self) -> Discovery:
        """The skills here. A dry run builds no index, and learns them from a temporary one."""
        with tempfile.TemporaryDirectory(prefix="tss-") as folder:
            scratch = self.place.moved(tools=folder)
            with suppress(FileNotFoundError):
                shutil.copyfile(self.place.index, scratch.index)
            return self._index(scratch)

    def _index(self, place: Place) -> Discovery:
        from tss.store import refresh  # Needs the libraries, which uninstall does without.

        built = refresh.rebuild(place, progress=self.progress)
        written, real = place.short(place.tools), place.short(self.place.tools)
        self.report.notes += [note.replace(written, real) for note in built.notes]
        return built.discovery

    def refresh_cache(self) -> None:
        from tss.store import refresh

        self.discovery = refresh.refresh(self.place).discovery
