"""What came of searches and offers, read from the newest transcripts."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tss.common.lightjson import as_object
from tss.common.progress import Progress, unreported
from tss.context.results import NO_MATCH, RESULTS_HEAD
from tss.context.wording import OFFER_HEAD
from tss.host.disk import entries
from tss.host.place import Place
from tss.host.transcripts import records, transcript_paths

MAX_CONVERSATIONS = 500
MAX_FILE_BYTES = 32 << 20
MAX_TOTAL_BYTES = 256 << 20

Kind = Literal["search", "offer", "invocation"]

_MARKERS = [
    text.encode()
    for text in (
        RESULTS_HEAD,
        NO_MATCH,
        OFFER_HEAD,
        '"commandName"',
        "<command-name>",
        "Base folder: ",
    )
]
_ENTRY = re.compile(r"^- (.+?)(?:: |$)", re.MULTILINE)
_TYPED = re.compile(r"(?:<command-message>[^<]*</command-message>\s*)?<command-name>/([^<]+)<")
_SHOWN = re.compile(r"Skill: (.+)\nBase folder: ")


@dataclass
class Activity:
    conversations: int = 0
    complete: bool = True  # False when a limit left some of the transcripts unread.
    shown: Counter[Kind] = field(default_factory=Counter)
    followed: Counter[Kind] = field(default_factory=Counter)
    invocations: Counter[str] = field(default_factory=Counter)


def read_activity(
    place: Place,
    canonical: Mapping[str, str],
    progress: Progress = unreported,
) -> Activity:
    """`canonical` maps each spelling that the host accepts to the skill's name."""
    paths = transcript_paths(place)
    activity = Activity(complete=len(paths) <= MAX_CONVERSATIONS)
    paths = paths[:MAX_CONVERSATIONS]
    room_bytes = MAX_TOTAL_BYTES
    seen: set[str] = set()
    for path in paths:
        if room_bytes <= 0:
            activity.complete = False
            break
        progress("Reading transcripts", activity.conversations, len(paths))
        activity.conversations += 1
        subagents = entries(os.path.join(path.removesuffix(".jsonl"), "subagents"))
        for file in [path, *(entry.path for entry in subagents if entry.name.endswith(".jsonl"))]:
            size_bytes = _size(file)
            limit_bytes = min(size_bytes, MAX_FILE_BYTES, room_bytes)
            activity.complete &= limit_bytes == size_bytes
            room_bytes -= limit_bytes
            if limit_bytes:
                _tally(_events(file, limit_bytes, seen), canonical, activity)
    return activity


def _size(path: str) -> int:
    try:
        return os.path.getsize(path) if os.path.isfile(path) else 0
    except OSError:
        return 0


def _tally(
    events: Iterator[tuple[Kind, list[str]]], canonical: Mapping[str, str], activity: Activity
) -> None:
    """An invocation is credited to the latest search, and the latest offer, that named it."""
    latest: dict[Kind, dict[str, int]] = {"search": {}, "offer": {}}
    followed: set[tuple[Kind, int]] = set()
    for number, (kind, names) in enumerate(events):
        if kind != "invocation":
            activity.shown[kind] += 1
            latest[kind].update(dict.fromkeys(names, number))
            continue
        name = names[0].strip().lstrip("/")
        name = canonical.get(name, name)
        activity.invocations[name] += 1
        followed.update((lead, named[name]) for lead, named in latest.items() if name in named)
    activity.followed.update(kind for kind, _ in followed)


def _events(path: str, limit_bytes: int, seen: set[str]) -> Iterator[tuple[Kind, list[str]]]:
    for _, record in records(path, _MARKERS, limit_bytes=limit_bytes):
        # A forked conversation starts with a copy of its parent's records.
        if isinstance(uuid := record.get("uuid"), str):
            if uuid in seen:
                continue
            seen.add(uuid)
        yield from _events_in(record)


def _events_in(record: dict[str, Any]) -> Iterator[tuple[Kind, list[str]]]:
    attachment, result = as_object(record.get("attachment")), as_object(record.get("toolUseResult"))
    content = (
        as_object(record.get("message")).get("content") if record.get("type") == "user" else []
    )
    if attachment.get("type") == "hook_additional_context":
        outputs = _texts(attachment.get("content"))
    else:
        blocks = map(as_object, content if isinstance(content, list) else [])
        outputs = [
            t for b in blocks if b.get("type") == "tool_result" for t in _texts(b.get("content"))
        ]

    for text in outputs:
        lines = text.split("\n")
        if OFFER_HEAD in lines:
            yield "offer", _ENTRY.findall(text)
        elif RESULTS_HEAD in lines or NO_MATCH in lines:
            yield "search", _ENTRY.findall(text)
        elif shown := _SHOWN.match(text):
            yield "invocation", [shown[1]]
    if result.get("success") is True and isinstance(result.get("commandName"), str):
        yield "invocation", [result["commandName"]]
    for typed in filter(None, map(_TYPED.match, _texts(content))):
        yield "invocation", [typed[1]]


def _texts(content: object) -> list[str]:
    """The text in a string, a list of strings or a list of blocks."""
    items = content if isinstance(content, list) else [content]
    texts = (item.get("text") if isinstance(item, dict) else item for item in items)
    return [text for text in texts if isinstance(text, str)]
