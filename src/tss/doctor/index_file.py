"""Checks of skill-index.json."""

from __future__ import annotations

import os
from collections.abc import Iterator

from tss.common.errors import TssError
from tss.doctor.codes import Finding, finding
from tss.host.disk import entries
from tss.host.place import Place
from tss.store.record import SET_ASIDE_PREFIX, load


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
    if megabytes := stored.index.unread_bytes >> 20:
        transcripts = os.path.join(place.config, "projects")
        yield finding("transcripts-unread", transcripts, megabytes=megabytes)
