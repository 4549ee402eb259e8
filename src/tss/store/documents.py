"""Which skills the postings hold: the base that all projects share, and a view's overlay on it.

A document is known by a key made from its content, so copies of a skill are indexed once.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Optional
from zlib import crc32

from tss.agents.claude.discovery import Discovery
from tss.common.files import read_or_none, remove_quietly, write_atomically
from tss.common.progress import Progress
from tss.place import Place
from tss.skill import Skill
from tss.store import cache, workers
from tss.store.index_file import Index
from tss.store.segment import MAX_DOCUMENTS, DamagedCache, Segment

# Past this many files in an overlay, a new base is built in the background.
MAX_OVERLAID_FILES = 12

Documents = dict[str, Skill]  # By key.
BaseOpener = Callable[[Place], Optional[Segment]]


@dataclass
class Postings:
    """Where the postings of the live skills are."""

    live: Documents  # Sorted by name.
    base: Segment | None = None
    overlay: bytes = b""  # A segment of the skills that the base lacks.
    overlaid_files: int = 0


def _key(index: Index, skill: Skill) -> str:
    """Differs whenever the document would."""
    entry = index.files.get(skill.path or "")
    content = entry["digest"] if entry else f"{skill.stamp:x}"
    words = f"{skill.name}\n{skill.alias}\n{_description(skill)}".encode("utf-8", "replace")
    return f"{content}.{crc32(words):x}"


def _description(skill: Skill) -> str:
    return skill.facts["description"] if skill.facts else skill.description


def of_live_skills(index: Index, discovery: Discovery, listing: bool) -> Documents:
    live = [skill for skill in discovery.skills if skill.is_live(listing=listing)]
    return {_key(index, skill): skill for skill in sorted(live, key=lambda skill: skill.name)}


def _of_every_project(index: Index, wanted: Documents) -> Documents:
    """One base serves every project, so changing project costs no rebuild."""
    known = {_key(index, skill): skill for skill in index.skills_with_files()}
    known.update(wanted)
    return known if len(known) <= MAX_DOCUMENTS else wanted


def _checksum(content: bytes | memoryview) -> bytes:
    return crc32(content).to_bytes(4, "little")


def open_base(place: Place) -> Segment | None:
    """The newest base, if its list of documents can be read."""
    paths = cache.base_paths(place)
    base = Segment.open(paths[0]) if paths else None
    try:
        if base:
            base.keys()
    except DamagedCache:
        return None
    return base


def open_checked_base(place: Place) -> Segment | None:
    """A search checks only the blocks it reads. The file's last four bytes check it all."""
    base = open_base(place)
    try:
        content = (read_or_none(base.path) if base else None) or b""
    except OSError:
        return None
    return base if content[-4:] == _checksum(memoryview(content)[:-4]) else None


def write_base(place: Place, index: Index, wanted: Documents, progress: Progress) -> Segment:
    """Each base has a name of its own, because Windows cannot replace a file that is open."""
    os.makedirs(place.cache, exist_ok=True)
    content = _build(_of_every_project(index, wanted), progress)
    base, older = Segment.from_bytes(content), cache.base_paths(place)
    base.path = cache.new_base_path(place)
    write_atomically(base.path, content + _checksum(content), sync=False)
    for path in older:
        remove_quietly(path)
    return base


def _missing(wanted: Documents, base: Segment | None) -> Documents:
    held = set(base.keys() if base else ())
    return {key: skill for key, skill in wanted.items() if key not in held}


def _count_files(skills: Documents) -> int:
    """A skill with no file costs next to nothing to index, and a rebuild may not know it."""
    return sum(1 for skill in skills.values() if skill.path)


def is_mostly_missing(wanted: Documents, base: Segment | None) -> bool:
    """Whether a new base would cost about as much as an overlay."""
    if base is None:
        return True
    return _count_files(_missing(wanted, base)) > max(MAX_OVERLAID_FILES, len(base.keys()) // 2)


def holds_exactly(base: Segment | None, index: Index, wanted: Documents) -> bool:
    return base is not None and set(base.keys()) == _of_every_project(index, wanted).keys()


def with_overlay(base: Segment | None, wanted: Documents, progress: Progress) -> Postings:
    missing = _missing(wanted, base)
    overlay = _build(missing, progress) if missing else b""
    return Postings(wanted, base, overlay, _count_files(missing))


def _build(skills: Documents, progress: Progress) -> bytes:
    jobs = [
        workers.Job(
            key=key,
            name=f"{skill.name} {skill.alias.rpartition(':')[2]}".strip(),
            description=_description(skill),
            path=skill.path,
            skill_name=skill.name,
            keywords=tuple(skill.facts["keywords"]) if skill.facts else (),
        )
        for key, skill in skills.items()
    ]
    return workers.build(jobs, lambda done: progress("Indexing skills", done, len(jobs)))
