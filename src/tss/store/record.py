"""skill-index.json: the record, from which every cache can be made again."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, fields
from typing import Any, TypedDict

from tss.common import bulkjson
from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.host.frontmatter import FACTS_FORMAT, facts_of
from tss.host.listing import Listing, is_complete
from tss.host.place import Place
from tss.skill import Facts

KIND = "toolsearch-for-skills index"
FORMAT = 1
SET_ASIDE_PREFIX = "skill-index.set-aside-"
_FACT_KEYS = facts_of(b"").keys()


class FileEntry(TypedDict):
    stamp: int
    name: str
    alias: str
    facts: Facts


class TextEntry(TypedDict):
    description: str
    seen: str  # When it was listed, in the transcript's ISO form.
    builtin: bool
    cwd: str  # Where it was listed. "" when that is not known.


@dataclass
class Index:
    # The order is that of the file: what cannot be made again comes first, where a cut-off
    # file still has it.
    texts: dict[str, TextEntry] = field(default_factory=dict)  # Of skills with no file.
    builtins: list[str] = field(default_factory=list)  # Of the CLI version last seen.
    builtins_version: str = ""
    builtins_seen: str = ""
    asked_cli: str = ""  # Which CLI has already been asked for them.
    retired: list[str] = field(default_factory=list)  # Names whose files are gone.
    transcripts: dict[str, int] = field(default_factory=dict)  # Bytes read of each.
    unread_bytes: int = 0  # What the limit on one reading left for the next.
    facts_format: int = FACTS_FORMAT
    files: dict[str, FileEntry] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return self.texts[name]["description"] if name in self.texts else ""

    def text_in(self, cwd: str, name: str) -> str:
        """Two projects may each have a skill of one name. A plugin's is the same in both."""
        is_foreign = name in self.texts and self.texts[name].get("cwd") not in (cwd, "", None)
        return "" if is_foreign and ":" not in name else self.text(name)

    def descriptions(self) -> dict[str, str]:
        """Of the skills that have a file, by name."""
        return {entry["name"]: entry["facts"]["description"] for entry in self.files.values()}

    def merge_text(self, name: str, text: str, seen: str, *, builtin: bool, cwd: str = "") -> None:
        """The newest complete text wins. A cut one only ever replaces a shorter cut one."""

        def worth(entry: TextEntry) -> tuple[bool, bool, int, str]:
            complete = is_complete(entry["description"])
            # A user's skill may borrow a built-in's name, but not overwrite its text.
            return (
                complete,
                entry["builtin"],
                0 if complete else len(entry["description"]),
                entry["seen"],
            )

        new = TextEntry(description=text, seen=seen, builtin=builtin, cwd="" if builtin else cwd)
        if text.strip("…") and (name not in self.texts or worth(new) > worth(self.texts[name])):
            self.texts[name] = new

    def merge_listing(
        self, listing: Listing, with_files: set[str], *, exact: bool = False
    ) -> list[str]:
        """Keep what only this listing knows, and return its built-ins.

        `exact` says that the listing was made in an empty home.
        """
        builtins = list(listing.texts) if exact else listing.builtins(self.builtins, with_files)
        for name, text in listing.texts.items():
            if name in builtins or name not in with_files:
                self.merge_text(name, text, listing.time, builtin=name in builtins, cwd=listing.cwd)
        if builtins and listing.version == self.builtins_version:
            # One project's settings may hide a built-in that another project has.
            self.builtins = sorted({*self.builtins, *builtins})
        elif builtins and listing.initial and (exact or listing.time >= self.builtins_seen):
            self.builtins, self.builtins_version = sorted(builtins), listing.version
            self.builtins_seen = listing.time
        return builtins

    def to_bytes(self) -> bytes:
        return bulkjson.dumps({"format": KIND, "version": FORMAT, **vars(self)}) + b"\n"


def _has_shape(value: Any, shape: dict[str, type]) -> bool:
    return type(value) is dict and all(type(value.get(key)) is kind for key, kind in shape.items())


def _parse(content: bytes, place: Place) -> Index | None:
    """None for anything that is not a whole index of ours."""
    try:
        stored = bulkjson.loads(content)
    except ValueError:
        return None
    if not _has_shape(stored, {"format": str, "version": int}) or stored["format"] != KIND:
        return None
    if stored["version"] > FORMAT:
        raise TssError(
            f"{place.short(place.index)} was written by a newer tss, so it was left alone.",
            remedy="Install that release again, or move the file away and run `tss index`.",
        )
    if not _has_shape(stored, {key: type(value) for key, value in vars(Index()).items()}):
        return None
    index = Index(**{each.name: stored[each.name] for each in fields(Index)})
    text_shape = {"description": str, "seen": str, "builtin": bool}
    try:
        whole = (
            all(_has_shape(entry, text_shape) for entry in index.texts.values())
            and all(type(name) is str for name in index.builtins + index.retired)
            and all(type(offset) is int and offset >= 0 for offset in index.transcripts.values())
            and all(
                type(entry["name"])
                is type(entry["alias"])
                is type(entry["facts"]["description"])
                is str
                and type(entry["stamp"]) is int
                for entry in index.files.values()
            )
        )
    except (KeyError, TypeError):
        return None
    for entry in index.files.values() if whole else ():
        if index.facts_format != FACTS_FORMAT or entry["facts"].keys() != _FACT_KEYS:
            entry["stamp"] = 0  # Read the file again.
    index.facts_format = FACTS_FORMAT
    return index if whole else None


@dataclass
class Stored:
    """The index as it was found."""

    index: Index
    content: bytes | None
    intact: bool  # False: missing, damaged or another tool's. `index` then holds what was legible.


def load(place: Place) -> Stored:
    try:
        content = read_or_none(place.index)
    except OSError as error:
        raise TssError(
            f"Cannot read {place.short(place.index)}: {error.strerror}.",
            remedy="Make it a file that you can read, or move it away and run `tss index`.",
        ) from None
    index = _parse(content, place) if content else None
    if index is not None:
        return Stored(index, content, intact=True)
    index = Index()
    if content:
        from tss.store.salvage import salvage

        for name, text, builtin in salvage(content):
            index.merge_text(name, text, "", builtin=builtin)
        index.builtins = sorted(name for name, entry in index.texts.items() if entry["builtin"])
    return Stored(index, content, intact=False)


def save(place: Place, stored: Stored) -> str:
    """Write the index if it has changed. Returns where an unusable one was set aside, or ""."""
    aside = ""
    if stored.content and not stored.intact:
        from zlib import crc32

        aside = os.path.join(place.tools, f"{SET_ASIDE_PREFIX}{crc32(stored.content):08x}.json")
        write_atomically(aside, stored.content)
    content = stored.index.to_bytes()
    if content != stored.content:
        write_atomically(place.index, content)
    stored.content, stored.intact = content, True
    return aside
