"""Checksummed blocks, of which the cache's smaller files are made."""

from __future__ import annotations

import marshal
import zlib

from tss.store.segment import DamagedCache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO


def pack_block(value: Any) -> bytes:
    """`value` as a block: length, checksum, content."""
    content = marshal.dumps(value, 4)
    return len(content).to_bytes(4, "little") + zlib.crc32(content).to_bytes(4, "little") + content


def read_block(file: BinaryIO) -> Any:
    """marshal trusts its input, so it never sees bytes that fail the checksum."""
    try:
        head = file.read(8)
        content = file.read(min(int.from_bytes(head[:4], "little"), 1 << 28))
        if content and zlib.crc32(content).to_bytes(4, "little") == head[4:]:
            return marshal.loads(content)
    except (OSError, ValueError, EOFError):
        pass
    raise DamagedCache("a block of the cache fails its checksum")
