"""A view: the skills that are live in one folder or conversation, ready to search.

The file is a checksummed header, then the blocks it points to. Only the header is always read.
Postings are shared: a view maps the base segment's documents to its own rows, and carries a small
overlay segment for skills that have changed since the base was built.
"""

from __future__ import annotations

import marshal
import os
import zlib

from tss.common.stamps import all_unchanged
from tss.search.corpus import Corpus
from tss.skill import Skill
from tss.store.segment import DamagedCache, Segment
from tss.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from tss.common.stamps import Group

    # Paths with their stamps, others that have only to be there, and those that have to be absent.
    Watched = tuple[list[Group], list[str], list[str]]

MAGIC = f"tss view 3 {VERSION}\n".encode()


def seal(value: Any) -> bytes:
    """`value` as a block: length, checksum, content."""
    content = marshal.dumps(value, 4)
    return len(content).to_bytes(4, "little") + zlib.crc32(content).to_bytes(4, "little") + content


def unseal(file: BinaryIO) -> Any:
    """Read one block. marshal trusts its input, so it never sees bytes that fail the checksum."""
    try:
        head = file.read(8)
        content = file.read(min(int.from_bytes(head[:4], "little"), 1 << 28))
        if content and zlib.crc32(content).to_bytes(4, "little") == head[4:]:
            return marshal.loads(content)
    except (OSError, ValueError, EOFError):
        pass
    raise DamagedCache("a block of the search cache fails its checksum")


def pack_skill(skill: Skill) -> bytes:
    """The block that `LiveSkills.skill` reads."""
    basics = (skill.name, skill.source, skill.description, skill.listed, skill.path, skill.stamp)
    return seal((*basics, skill.alias, skill.plugin, skill.plugin_root, skill.needs))


class LiveSkills:
    def __init__(self, file: BinaryIO, base: Segment | None = None) -> None:
        """Raises DamagedCache unless `file` is a view and its base segment is still there."""
        if file.read(len(MAGIC)) != MAGIC:
            raise DamagedCache("not a view of this release")
        self._file = file
        self._header = header = unseal(file)
        self._start = file.tell()
        self.key: str = header["key"]
        self.listing: bool = header["listing"]  # False where the Skill tool is denied.
        self.listed_digest: int = header["listed_digest"]
        self.names: list[str] = header["names"].split("\n") if header["names"] else []
        self.aliases: dict[str, str] = header["aliases"]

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
            # Windows cannot replace a file that is open, and views are replaced often.
            file: BinaryIO = open(path, "rb")  # noqa: SIM115
            if os.name == "nt":
                import io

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
        return unseal(self._file)

    def skill(self, row: int) -> Skill:
        """The skill whose name is `names[row]`."""
        fields = self._block(memoryview(self._header["rows_at"]).cast("q")[row])
        skill = Skill(*fields[:6])
        skill.alias, skill.plugin, skill.plugin_root, skill.needs = fields[6:]
        return skill

    def named(self, name: str) -> Skill:
        return self.skill(self.names.index(name))

    def commands(self) -> dict[str, str]:
        """What a person can type after `/`, built-ins aside, with the skill each reaches."""
        commands: dict[str, str] = self._block(self._header["commands_at"])
        return commands

    def is_fresh(self, *, every_file: bool) -> bool:
        """Whether the disk still says what it said when this view was made."""
        if not _holds(self._header["folders"]):
            return False
        return not every_file or _holds(self._block(self._header["files_at"]))


def _holds(watched: Watched) -> bool:
    stamped, present, absent = watched
    return (
        all(map(os.access, present, [os.F_OK] * len(present)))
        and not any(map(os.access, absent, [os.F_OK] * len(absent)))
        and all_unchanged(stamped)
    )
