"""The cache's one file format: numbered blocks, each of which can be read without the others.

A file is a signature, a table with each block's offset, length and checksum, and the blocks.
"""

from __future__ import annotations

import io
import marshal
import os
import sys
from zlib import crc32

from tss.common.files import regular_only
from tss.search.corpus import SCORING_VERSION
from tss.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, BinaryIO

_SIGNATURE = f"tss {VERSION} cache 6.{SCORING_VERSION} {sys.byteorder}\n".encode()
_ROW_BYTES = 12  # In the table: three numbers of four bytes.


class DamagedCache(Exception):
    """A file of the cache is missing, damaged or another release's. Build it again."""


def pack(blocks: Sequence[bytes]) -> bytes:
    table = bytearray()
    offset = len(_SIGNATURE) + _ROW_BYTES * len(blocks)
    for number, block in enumerate(blocks):
        for field in (offset, len(block), _checksum(number, block)):
            table += field.to_bytes(4, sys.byteorder)
        offset += len(block)
    return b"".join([_SIGNATURE, table, *blocks])


def _checksum(number: int, block: bytes) -> int:
    """It starts from the block's number, so that a zeroed table does not pass for empty blocks."""
    return crc32(block, number + 1)


class Blocks:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = file.seek(0, os.SEEK_END)
        if self._bytes_at(0, len(_SIGNATURE)) != _SIGNATURE:
            raise DamagedCache("not a cache of this release")

    @classmethod
    def open(cls, path: str) -> Blocks:
        try:
            return cls(open(path, "rb", buffering=0, opener=regular_only))
        except OSError as error:
            raise DamagedCache(str(error)) from error

    @classmethod
    def from_bytes(cls, content: bytes) -> Blocks:
        return cls(io.BytesIO(content))

    def __del__(self) -> None:
        self._file.close()

    def read(self, number: int) -> bytes:
        row = self._bytes_at(len(_SIGNATURE) + number * _ROW_BYTES, _ROW_BYTES)
        offset, length, checksum = memoryview(row).cast("I")
        block = self._bytes_at(offset, length)
        if _checksum(number, block) != checksum:
            raise DamagedCache(f"block {number} fails its checksum")
        return block

    def value(self, number: int) -> Any:
        """A block that `marshal.dumps` made."""
        return marshal.loads(self.read(number))

    def _bytes_at(self, offset: int, length: int) -> bytes:
        if offset + length > self._size:
            raise DamagedCache("the file is cut short")
        self._file.seek(offset)
        return self._file.read(length)
