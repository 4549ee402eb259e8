"""Finding transcripts, and picking a few records out of them without parsing the rest."""

from __future__ import annotations

import os

from tss.common import lightjson
from tss.common.text import units
from tss.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    Record = dict[str, Any]

# Inside a JSON string the closing quote would be escaped, so prompts and tool output never match.
LISTING_MARKER = b'"skill_listing"'
# A listing of 24,000 skills, which its record holds twice, is about 3 MB.
MAX_LINE_BYTES = 16 << 20
_MAX_SLUG_CHARS = 200
_CHUNK_BYTES = 1 << 18


def _entries(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    except OSError:
        return []


def transcript_paths(place: Place) -> list[str]:
    """Every conversation's transcript, newest first. Subagents' transcripts lie deeper."""
    dated = []
    for project in _entries(os.path.join(place.config, "projects")):
        for path in _entries(project):
            try:
                if path.endswith(".jsonl") and os.path.isfile(path):
                    dated.append((-os.stat(path).st_mtime_ns, path))
            except OSError:
                continue
    return [path for _, path in sorted(dated)]


def find_transcript(place: Place, session_id: str) -> str:
    """The conversation's transcript, or "" while the host has not written it."""
    for project in _entries(os.path.join(place.config, "projects")):
        path = os.path.join(project, session_id + ".jsonl")
        if os.path.isfile(path):
            return path
    return ""


def is_filed_under(transcript: str, folder: str) -> bool:
    """Whether `folder` is the conversation's own. `/cd` moves a transcript, and `cd` does not."""
    slug = "".join(c if c.isascii() and c.isalnum() else "-" * units(c) for c in folder)
    name = os.path.basename(os.path.dirname(transcript))
    if len(slug) > _MAX_SLUG_CHARS:  # A hash stands for the rest.
        return name.startswith(slug[:_MAX_SLUG_CHARS])
    return bool(slug) and name == slug


class Scan:
    """Iterates over `(line start, line end, record)` for the lines that hold a marker.

    `offset` is then where the next scan should start. A last line with no newline is still being
    written, so it is left for that scan.
    """

    def __init__(
        self,
        path: str,
        markers: Sequence[bytes],
        *,
        start: int = 0,
        limit_bytes: int,
        loads: Callable[[bytes], Any] = lightjson.loads,
    ) -> None:
        self.offset = start
        self._path = path
        self._markers = markers
        self._stop = start + limit_bytes
        self._loads = loads

    def __iter__(self) -> Iterator[tuple[int, int, Record]]:
        try:
            with open(self._path, "rb") as file:
                file.seek(self.offset)
                while self.offset < self._stop:
                    chunk = file.read(min(_CHUNK_BYTES, self._stop - self.offset))
                    if not chunk.endswith(b"\n"):
                        chunk += file.readline(MAX_LINE_BYTES)
                    whole = chunk.rfind(b"\n") + 1
                    yield from self._marked_lines(chunk, whole)
                    if len(chunk) - whole >= MAX_LINE_BYTES:
                        whole = len(chunk)  # Step over it. The rest of the line will not parse.
                    self.offset += whole
                    if not chunk or whole < len(chunk):
                        return
        except OSError:
            return

    def _marked_lines(self, chunk: bytes, whole: int) -> Iterator[tuple[int, int, Record]]:
        spans = set()
        for marker in self._markers:
            found = chunk.find(marker, 0, whole)
            while found >= 0:
                end = chunk.index(b"\n", found) + 1
                spans.add((chunk.rfind(b"\n", 0, found) + 1, end))
                found = chunk.find(marker, end, whole)
        for start, end in sorted(spans):
            try:
                record = self._loads(chunk[start:end])
            except ValueError:
                continue
            if isinstance(record, dict):
                yield self.offset + start, self.offset + end, record


def attachment(record: Record) -> Record:
    """The record's attachment. Empty for other records, and for a subagent's."""
    found = record.get("attachment")
    return found if isinstance(found, dict) and not record.get("isSidechain") else {}
