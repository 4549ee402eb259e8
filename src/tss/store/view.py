"""Reading a view: the skills that are live in one folder or conversation, ready to search.

The file is a checksummed header, then the blocks it points to. Only the header is always read.
Postings are shared: a view maps the base segment's documents to its own rows, and carries a small
overlay segment for skills that have changed since the base was built. `view_writer` writes it.
"""

from __future__ import annotations

import io
import os

from tss.common.files import regular_only
from tss.common.stamps import all_unchanged
from tss.search.corpus import Corpus
from tss.skill import Skill
from tss.store.blocks import pack_block, read_block
from tss.store.segment import DamagedCache, Segment
from tss.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from tss.common.stamps import Group
    from tss.skill import Source

    # Paths with their stamps, others that have only to be there, and those that have to be absent.
    Watched = tuple[list[Group], list[str], list[str]]

MAGIC = f"tss view 4 {VERSION}\n".encode()
SOURCES: tuple[Source, ...] = ("user", "project", "plugin", "managed", "builtin", "unknown")


def pack_skill(skill: Skill) -> bytes:
    """The block that `LiveSkills.skill` reads."""
    basics = (skill.name, skill.source, skill.description, skill.listed, skill.path, skill.stamp)
    return pack_block((*basics, skill.alias, skill.plugin, skill.plugin_root, skill.needs))


class LiveSkills:
    """The skills that the model may be shown. A skill's row is its place in `names`."""

    def __init__(self, file: BinaryIO, base: Segment | None = None) -> None:
        """Raises DamagedCache unless `file` is a view and its base segment is still there."""
        if file.read(len(MAGIC)) != MAGIC:
            raise DamagedCache("not a view of this release")
        self._file = file
        self._header = header = read_block(file)
        self._start = file.tell()
        self.key: str = header["key"]
        self.names: list[str] = header["names"].split("\n") if header["names"] else []
        self.aliases: dict[str, str] = header["aliases"]
        self.languages: list[str] = header["languages"]
        self.listing: bool = header["listing"]  # False under `--no-listing`.
        self.skills_off: bool = header["skills_off"]  # The user has turned all skills off.
        self.has_stub: bool = header["has_stub"]
        self.agents_without_skills: list[str] = header["agents_without_skills"]

        # About Claude Code's own listing.
        self.listed_digest: int = header["listed_digest"]
        self.names_listing_chars: int = header["names_listing_chars"]  # Its size under cap 1.
        self.outranking_cap: int = header["outranking_cap"]  # A cap that beats the user's, or 0.
        self.budget_fraction: float = header["budget_fraction"]  # Or 0.
        self.fixed_budget_chars: int = header["fixed_budget_chars"]  # Or 0.

        parts = []
        if header["base"]:
            base = base or Segment.open(header["base"])
            if base is None or base.id != header["base_id"]:
                raise DamagedCache("the base segment has been replaced")
            parts.append((base, memoryview(header["base_slots"]).cast("i")))
        if header["overlay_slots"]:
            overlay = Segment.from_bytes(self._block(header["overlay_at"]))
            parts.append((overlay, memoryview(header["overlay_slots"]).cast("i")))
        self.corpus = Corpus(list(parts), len(self.names))

    @classmethod
    def open(cls, path: str) -> LiveSkills | None:
        """None when the file is missing, damaged or of another format."""
        try:
            file: BinaryIO = open(path, "rb", opener=regular_only)  # noqa: SIM115
            if os.name == "nt":  # It cannot replace an open file, and views are replaced often.
                with file:
                    file = io.BytesIO(file.read())
            return cls(file)
        except (OSError, DamagedCache):
            return None

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    def _block(self, offset: int) -> Any:
        self._file.seek(self._start + offset)
        return read_block(self._file)

    def skill(self, row: int) -> Skill:
        fields = self._block(memoryview(self._header["rows_at"]).cast("q")[row])
        skill = Skill(*fields[:6])
        skill.alias, skill.plugin, skill.plugin_root, skill.needs = fields[6:]
        skill.denied = row >= len(self.names)
        return skill

    def named(self, name: str) -> Skill:
        return self.skill(self.names.index(name))

    def sources(self) -> dict[str, Source]:
        """Where each skill comes from, by name, without reading any of them."""
        return dict(zip(self.names, map(SOURCES.__getitem__, self._header["sources"])))

    def listed(self) -> list[Skill]:
        """What stock Claude Code lists, in its order. That includes skills under a deny rule."""
        return list(map(self.skill, memoryview(self._block(self._header["order_at"])).cast("i")))

    def commands(self) -> dict[str, str]:
        """What a person can type after `/`, built-ins aside, with the skill each reaches."""
        commands: dict[str, str] = self._block(self._header["commands_at"])
        return commands

    def folders_are_fresh(self) -> bool:
        """Whether no skill has come or gone, and no setting has changed."""
        return _holds(self._header["folders"])

    def files_are_fresh(self) -> bool:
        """Whether no skill has been edited. It takes a `stat` for each."""
        return _holds(self._block(self._header["files_at"]))


def _holds(watched: Watched) -> bool:
    stamped, present, absent = watched
    return (
        all(map(os.access, present, [os.F_OK] * len(present)))
        and not any(map(os.access, absent, [os.F_OK] * len(absent)))
        and all_unchanged(stamped)
    )
