"""skill-index.json, from which every cache can be made again."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, TypedDict
from zlib import crc32

from tss.agents.claude.listing import MODEL_ONLY_BUILTINS, Listing, is_complete
from tss.common import bulkjson
from tss.common.errors import TssError
from tss.common.files import read_or_none, read_regular, write_atomically
from tss.common.lightjson import as_object
from tss.common.stamps import stamp
from tss.frontmatter import FACTS_FORMAT, MAX_FILE_BYTES, facts_of, read_facts
from tss.place import Place
from tss.skill import Facts, Skill
from tss.store.cache import INDEX_KIND
from tss.store.salvage import salvage
from tss.store.segment import MAX_DOCUMENTS

FORMAT = 1
SET_ASIDE_PREFIX = "skill-index.set-aside-"
_FACT_KEYS = facts_of(b"").keys()


class FileEntry(TypedDict):
    stamp: int
    digest: str  # Of the content. Copies of a file are parsed, stored and indexed once.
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

    @cached_property
    def _facts_by_digest(self) -> dict[str, Facts]:
        return {entry["digest"]: entry["facts"] for entry in self.files.values() if entry["stamp"]}

    def facts_of_file(self, path: str, stamp: int) -> Facts:
        """What the file says. It is read only if it has changed, and parsed only if it is new."""
        entry = self.files.get(path)
        if entry and entry["stamp"] == stamp:
            return entry["facts"]
        try:
            content = read_regular(path, MAX_FILE_BYTES)
        except OSError:
            digest, facts = f"{stamp:x}", read_facts(path)  # These facts say what is wrong.
        else:
            digest = hashlib.blake2b(content, digest_size=10).hexdigest()
            facts = self._facts_by_digest.get(digest) or facts_of(content)
            self._facts_by_digest[digest] = facts
        self.files[path] = FileEntry(stamp=stamp, digest=digest, name="", alias="", facts=facts)
        return facts

    def note_names(self, skills: Sequence[Skill]) -> None:
        """Record what these files are called. Of two names for one file, the first wins."""
        if len(self.files) > MAX_DOCUMENTS:  # Other projects' files are read again when needed.
            paths = {skill.path for skill in skills}
            self.files = {path: entry for path, entry in self.files.items() if path in paths}
        for skill in reversed(skills):
            if entry := self.files.get(skill.path or ""):
                entry["name"], entry["alias"] = skill.name, skill.alias

    def skills_with_files(self) -> Iterator[Skill]:
        """Those of every project, with only what is needed to index them."""
        for path, entry in self.files.items():
            if entry["name"] and entry["stamp"] and not entry["facts"]["stub"]:
                skill = Skill(entry["name"], "unknown", "", "", path, entry["stamp"])
                skill.alias, skill.facts = entry["alias"], entry["facts"]
                yield skill

    def forget_missing_files(self) -> None:
        """Keep the names, so that a deleted skill in an old listing never passes for a built-in."""
        missing = [path for path in self.files if not os.path.exists(path)]
        gone = {self.files.pop(path)["name"] for path in missing}
        self.retired = sorted({*self.retired, *gone} - {"", *self.descriptions()})

    def forget_what_was_read(self) -> None:
        """Have every file and transcript read again, and Claude Code asked again."""
        for entry in self.files.values():
            entry["stamp"] = 0
        self.transcripts, self.asked_cli = {}, ""

    def builtin_texts(self) -> dict[str, str]:
        return {name: self.text(name) for name in self.builtins}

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

        if builtin and self.text(name).startswith(f"{text} - "):
            return  # The list of commands leaves out the `when_to_use` that a listing has.
        new = TextEntry(description=text, seen=seen, builtin=builtin, cwd="" if builtin else cwd)
        if text.strip("…") and (name not in self.texts or worth(new) > worth(self.texts[name])):
            self.texts[name] = new

    def merge_listing(self, listing: Listing, with_files: set[str]) -> list[str]:
        """Keep what only this listing knows, and return its built-ins."""
        builtins = listing.builtins(self.builtins, with_files)
        for name, text in listing.texts.items():
            if name in builtins or name not in with_files:
                self.merge_text(name, text, listing.time, builtin=name in builtins, cwd=listing.cwd)
        if builtins and listing.version == self.builtins_version:
            self._add_builtins(builtins)
        elif builtins and listing.initial and listing.time >= self.builtins_seen:
            self.builtins, self.builtins_version = builtins, listing.version
            self.builtins_seen = listing.time
        return builtins

    def merge_builtins(self, texts: Mapping[str, str], version: str, seen: str) -> None:
        """Take in what Claude Code says of itself. It does not mention model-only skills."""
        for name, text in texts.items():
            self.merge_text(name, text, seen, builtin=True)
        kept = [name for name in self.builtins if name in texts or name in MODEL_ONLY_BUILTINS]
        if version != self.builtins_version:
            self.builtins, self.builtins_version, self.builtins_seen = kept, version, seen
        self._add_builtins(list(texts))

    def _add_builtins(self, names: list[str]) -> None:
        """One project's settings may hide a built-in. The fuller list gives the order."""
        first, second = sorted([self.builtins, names], key=len, reverse=True)
        self.builtins = list(dict.fromkeys([*first, *second]))

    def to_bytes(self) -> bytes:
        """Of the files with one content and name, the first is stored whole, the others by path."""
        files: dict[str, FileEntry] = {}
        copies: dict[str, dict[str, int]] = {}
        originals: dict[tuple[str, str, str], str] = {}
        for path, entry in self.files.items():
            original = originals.setdefault((entry["digest"], entry["name"], entry["alias"]), path)
            if original == path or not (entry["stamp"] and files[original]["stamp"]):
                files[path] = entry
            else:
                copies.setdefault(original, {})[path] = entry["stamp"]
        stored = {each.name: getattr(self, each.name) for each in fields(self)}
        stored.update(files=files, copies=copies)
        return bulkjson.dumps({"format": INDEX_KIND, "version": FORMAT, **stored}) + b"\n"


def _has_shape(value: Any, shape: dict[str, type]) -> bool:
    return type(value) is dict and all(type(value.get(key)) is kind for key, kind in shape.items())


def _parse(content: bytes, place: Place) -> Index | None:
    """None for anything that is not a whole index of ours."""
    try:
        stored = bulkjson.loads(content)
    except ValueError:
        return None
    if not _has_shape(stored, {"format": str, "version": int}) or stored["format"] != INDEX_KIND:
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
    if not whole:
        return None
    for entry in index.files.values():
        is_current = index.facts_format == FACTS_FORMAT and entry["facts"].keys() == _FACT_KEYS
        if not is_current or type(entry.get("digest")) is not str:
            entry["stamp"], entry["digest"] = 0, ""  # Read the file again.
    index.facts_format = FACTS_FORMAT
    _add_copies(index, stored.get("copies"))
    return index


def _add_copies(index: Index, copies: object) -> None:
    """A copy that cannot be made sense of is only a file to read again."""
    for original, stamps in as_object(copies).items():
        entry = index.files.get(original)
        for path, stamp_of_copy in as_object(stamps).items():
            if entry and entry["stamp"] and type(stamp_of_copy) is int:
                index.files[path] = entry.copy()
                index.files[path]["stamp"] = stamp_of_copy


@dataclass
class Stored:
    """The index as it was found."""

    index: Index
    content: bytes | None
    stamp: int  # Of the file, from before it was read.
    intact: bool  # False: missing, damaged or another tool's. `index` then holds what was legible.


def load(place: Place) -> Stored:
    stamp_before = stamp(place.index)
    try:
        content = read_or_none(place.index)
    except OSError as error:
        raise TssError(
            f"Cannot read {place.short(place.index)}: {error.strerror}.",
            remedy="Make it a file that you can read, or move it away and run `tss index`.",
        ) from None
    index = _parse(content, place) if content else None
    if index is not None:
        return Stored(index, content, stamp_before, intact=True)
    index = Index()
    if content:
        for name, text, builtin in salvage(content):
            index.merge_text(name, text, "", builtin=builtin)
        index.builtins = sorted(name for name, entry in index.texts.items() if entry["builtin"])
    return Stored(index, content, stamp_before, intact=False)


def save(place: Place, stored: Stored) -> list[str]:
    """Write the index if it has changed. Returns a remark if an unusable one was set aside."""
    notes = []
    if stored.content and not stored.intact:
        aside = os.path.join(place.tools, f"{SET_ASIDE_PREFIX}{crc32(stored.content):08x}.json")
        write_atomically(aside, stored.content)
        notes.append(
            f"The index was damaged or another tool's. It is now {place.short(aside)}, "
            "and the descriptions that could be read were kept."
        )
    content = stored.index.to_bytes()
    if content != stored.content:
        write_atomically(place.index, content)
        stored.stamp = stamp(place.index)
    stored.content, stored.intact = content, True
    return notes
