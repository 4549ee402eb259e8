"""Which texts the postings hold: the shared base segment, and a view's overlay on it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import NamedTuple
from zlib import crc32

from tss.common.files import read_or_none, write_atomically
from tss.common.progress import Progress
from tss.host.place import Place
from tss.skill import Skill
from tss.store import workers
from tss.store.record import Index
from tss.store.segment import DamagedCache, Segment


class Source(NamedTuple):
    """A document whose body has not been read yet."""

    name: str
    alias: str
    description: str
    path: str | None
    stamp: int
    keywords: tuple[str, ...]

    @classmethod
    def of(cls, skill: Skill) -> Source:
        description = skill.facts["description"] if skill.facts else skill.description
        keywords = tuple(skill.facts["keywords"]) if skill.facts else ()
        return cls(skill.name, skill.alias, description, skill.path, skill.stamp, keywords)

    @property
    def key(self) -> str:
        """Differs whenever the document would. A stamp already tells files apart."""
        words = f"{self.name}\n{self.alias}\n{self.description}".encode("utf-8", "replace")
        return f"{self.stamp:x}.{crc32(words):x}"


def base_path(place: Place) -> str:
    return os.path.join(place.cache, "base.postings")


def _checksum(content: bytes | memoryview) -> bytes:
    return crc32(content).to_bytes(4, "little")


def write_base(place: Place, content: bytes) -> None:
    """A search checks only the blocks it reads. The last four bytes let a rebuild check it all."""
    write_atomically(base_path(place), content + _checksum(content), sync=False)


def open_base(place: Place, *, verify: bool) -> tuple[Segment | None, set[str]]:
    """The base and its documents' keys, or None and no keys."""
    try:
        if verify:
            content = read_or_none(base_path(place)) or b""
            if content[-4:] != _checksum(memoryview(content)[:-4]):
                return None, set()
        base = Segment.open(base_path(place))
        return base, set(base.keys() if base else ())
    except (OSError, DamagedCache):
        return None, set()


def known_sources(index: Index) -> dict[str, Source]:
    """Every project's skills. One base serves them all, so changing project costs no rebuild."""
    sources = (
        Source(
            entry["name"],
            entry["alias"],
            entry["facts"]["description"],
            path,
            entry["stamp"],
            tuple(entry["facts"].get("keywords", ())),
        )
        for path, entry in index.files.items()
        if entry["name"] and not entry["facts"].get("stub")
    )
    return {source.key: source for source in sources}


def build(sources: Mapping[str, Source], progress: Progress) -> bytes:
    jobs = [
        (
            key,
            f"{s.name} {s.alias.rpartition(':')[2]}".strip(),
            s.description,
            s.path,
            s.name,
            s.keywords,
        )
        for key, s in sources.items()
    ]
    return workers.build(jobs, lambda done: progress("Indexing skills", done, len(jobs)))
