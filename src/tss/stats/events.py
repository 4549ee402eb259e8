"""The searches, offers and uses in the newest transcripts. Each transcript is read only once.

What was found is kept in the cache folder: names and times, never a prompt or a query.
"""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tss.agents.claude.activity import (
    RUN_MARKERS,
    start_time,
    steps_in,
    subagent_transcripts,
    time_of,
)
from tss.agents.claude.transcripts import Scan, transcript_paths
from tss.common import bulkjson
from tss.common.files import read_or_none, write_atomically
from tss.common.progress import Progress
from tss.context.offers import HINT_HEAD, OFFER_HEAD
from tss.context.results import NO_MATCH, RESULTS_HEAD, WEAK_HEAD
from tss.place import Place

MAX_CONVERSATIONS = 500
MAX_NEW_BYTES = 256 << 20  # For one command. The next one reads on from there.
_CACHE_FILE = "events-1.json"  # Raise the number with any change to what is read or stored.

_SEARCH_HEADS = (RESULTS_HEAD, WEAK_HEAD, NO_MATCH)
_OFFER_HEADS = (OFFER_HEAD, HINT_HEAD)
_MARKERS = [*RUN_MARKERS, b"Base folder: ", *(h.encode() for h in _SEARCH_HEADS + _OFFER_HEADS)]
_ENTRY = re.compile(r"^- (.+?)(?:: |$)", re.MULTILINE)
_SHOWN = re.compile(r"Skill: (.+)\nBase folder: ")  # The output of `tss-search --show`.

Kind = Literal["search", "offer", "skill", "subagent"]


class Event(NamedTuple):
    kind: Kind
    names: list[str]  # What a search found, what was offered, or the one that was run.
    time: float  # In seconds since 1970. 0 when it is not known.
    record_id: str


@dataclass
class Transcript:
    started: float
    size_bytes: int = 0
    mtime_ns: int = 0
    read_bytes: int = 0
    events: list[Event] = field(default_factory=list)


@dataclass
class History:
    transcripts: list[Transcript] = field(default_factory=list)  # Subagents' included.
    conversations: int = 0
    complete: bool = True  # False when a limit left some of the transcripts unread.


def read_history(place: Place, progress: Progress) -> History:
    known = _load_cache(place)
    current: dict[str, Transcript] = {}
    conversations = transcript_paths(place)
    history = History(complete=len(conversations) <= MAX_CONVERSATIONS)
    del conversations[MAX_CONVERSATIONS:]
    room_bytes = MAX_NEW_BYTES
    for number, conversation in enumerate(conversations):
        for path in [conversation, *subagent_transcripts(conversation)]:
            transcript = _resumed(path, known.get(path))
            if transcript is None:
                continue
            unread_bytes = transcript.size_bytes - transcript.read_bytes
            if unread_bytes > room_bytes:
                history.complete = False
            if unread_bytes > 0 and room_bytes > 0:
                progress("Reading transcripts", number, len(conversations))
                room_bytes -= _read_on(path, transcript, min(unread_bytes, room_bytes))
            if transcript.read_bytes:
                current[path] = transcript
        history.conversations += conversation in current
    if room_bytes < MAX_NEW_BYTES or current.keys() != known.keys():
        _save_cache(place, current)
    history.transcripts = list(current.values())
    return history


def _resumed(path: str, known: Transcript | None) -> Transcript | None:
    """What is known of the file, unless it has changed in another way than by growing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    if known and status.st_size > known.size_bytes:
        known.size_bytes, known.mtime_ns = status.st_size, status.st_mtime_ns
    if known and (known.size_bytes, known.mtime_ns) == (status.st_size, status.st_mtime_ns):
        return known
    return Transcript(status.st_mtime, status.st_size, status.st_mtime_ns)


def _read_on(path: str, transcript: Transcript, limit_bytes: int) -> int:
    """Add the events after those already read. Returns the number of bytes that took."""
    start = transcript.read_bytes
    if start == 0:
        transcript.started = start_time(path) or transcript.started
    scan = Scan(path, _MARKERS, start=start, limit_bytes=limit_bytes, loads=bulkjson.loads)
    for _, _, record in scan:
        transcript.events += _events_in(record)
    transcript.read_bytes = scan.offset
    return scan.offset - start


def _events_in(record: dict[str, Any]) -> Iterator[Event]:
    def event(kind: Kind, names: list[str]) -> Event:
        return Event(kind, names, time_of(record), str(record.get("uuid") or ""))

    for step in steps_in(record):
        if step.kind != "output":
            yield event(step.kind, [step.text])
        elif shown := _SHOWN.match(step.text):
            yield event("skill", [shown[1]])
        elif _has_line(step.text, _OFFER_HEADS):
            yield event("offer", _offered_names(step.text))
        elif _has_line(step.text, _SEARCH_HEADS):
            yield event("search", _ENTRY.findall(step.text))


def _offered_names(text: str) -> list[str]:
    """Those with a description, and those on the line of names alone."""
    names = _ENTRY.findall(text)
    for line in text.split("\n"):
        if line.startswith(HINT_HEAD):
            names += line.removeprefix(HINT_HEAD).split(", ")
    return names


def _has_line(text: str, starts: tuple[str, ...]) -> bool:
    return any(line.startswith(starts) for line in text.split("\n"))


def _load_cache(place: Place) -> dict[str, Transcript]:
    try:
        stored = bulkjson.loads(read_or_none(os.path.join(place.cache, _CACHE_FILE)) or b"{}")
        return {
            path: Transcript(**{**fields, "events": [Event(*row) for row in fields["events"]]})
            for path, fields in stored.items()
        }
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return {}


def _save_cache(place: Place, transcripts: dict[str, Transcript]) -> None:
    stored = {
        path: {**vars(transcript), "events": [list(event) for event in transcript.events]}
        for path, transcript in transcripts.items()
    }
    try:
        write_atomically(os.path.join(place.cache, _CACHE_FILE), bulkjson.dumps(stored), sync=False)
    except OSError:  # The answer is right without it, only slower.
        pass
