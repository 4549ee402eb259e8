"""Checks of skill-index.json and of the cache beside it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator

from tss.agents.claude.disk import entries
from tss.common.errors import TssError
from tss.common.files import is_disk_full
from tss.doctor.codes import Finding, finding
from tss.place import Place
from tss.store.index_file import SET_ASIDE_PREFIX, load

_PROBE_BYTES = 64 << 10  # Some file systems keep a tiny file in its inode, even when full.


def index_findings(place: Place) -> Iterator[Finding]:
    try:
        stored = load(place)
    except TssError as error:
        yield finding("index-unusable", place.index, reason=error, remedy=error.remedy)
        return
    if stored.content is not None and not stored.intact:
        yield finding("index-damaged", place.index)
    for entry in entries(place.tools):
        if entry.name.startswith(SET_ASIDE_PREFIX):
            yield finding("index-set-aside", entry.path)


def unwritable_cache(place: Place) -> Iterator[Finding]:
    """Searches and hooks carry on without a word when they cannot write, so try it here."""
    folder = place.cache if os.path.lexists(place.cache) else place.tools
    if not os.path.lexists(folder):
        return
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        code = "disk-full" if is_disk_full(error) else "cache-unwritable"
        yield finding(code, folder, reason=error.strerror)
