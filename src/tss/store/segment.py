"""The search cache's file format, and reading it a block at a time.

    header     magic, format, bucket bits, content id, checksum
    directory  for each block: offset, length, checksum
    blocks     the documents' keys; the known words, one block for each length; the buckets

A *feature* is a term or an unordered pair of terms, known by a 40-bit hash. A bucket is a sorted
run of 64-bit entries, `hash << 24 | impact << 16 | document`, for the features that share their
top bits. The *impact* (1 to 255) is the document's score for the feature, before IDF.
"""

from __future__ import annotations

import marshal
import sys
from _struct import Struct
from io import BytesIO
from zlib import crc32

from tss.common.files import regular_only
from tss.search.corpus import FEATURE_MASK, FEATURE_SHIFT, SCORING_VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import BinaryIO

# Raise LAYOUT with any change to this file format.
LAYOUT = 3
FORMAT = LAYOUT * 1000 + SCORING_VERSION
MAGIC = b"tss-seg" + sys.byteorder[0].encode()
HEADER = Struct("<8sII16s")
CHECKSUM = Struct("<I")
DIRECTORY_ENTRY = Struct("<QII")
DIRECTORY_START = HEADER.size + CHECKSUM.size

MAX_DOCUMENTS = 1 << 16
KEYS_BLOCK = 0
MAX_KNOWN_WORD_CHARS = 24  # Block n, up to this one, holds the known words of n letters.
FIRST_BUCKET = MAX_KNOWN_WORD_CHARS + 1

DOCUMENT_LANE, IMPACT_LANE = (0, 2) if sys.byteorder == "little" else (3, 5)


class DamagedCache(Exception):
    """A derived file is not as it was written. Build it again."""


class Segment:
    """The postings of a set of documents. A read raises DamagedCache on any damage it meets."""

    __slots__ = ("_bucket_shift", "_file", "_size", "_words", "id", "path")

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.path = ""  # Empty for an overlay, which has no file of its own.
        self._size = file.seek(0, 2)
        self._words: dict[int, str] = {}
        header = self._read(0, HEADER.size)
        magic, version, bucket_bits, digest = HEADER.unpack(header)
        intact = self._read(HEADER.size, CHECKSUM.size) == CHECKSUM.pack(crc32(header))
        if not intact or (magic, version) != (MAGIC, FORMAT):
            raise DamagedCache("not a segment of this format")
        self._bucket_shift: int = 64 - bucket_bits
        self.id: str = digest.hex()

    @classmethod
    def open(cls, path: str) -> Segment | None:
        """None when the file is missing, of another format, or has a damaged header."""
        try:
            file = open(path, "rb", buffering=0, opener=regular_only)  # noqa: SIM115
        except OSError:
            return None
        try:
            segment = cls(file)
        except (DamagedCache, OSError):
            file.close()
            return None
        segment.path = path
        return segment

    @classmethod
    def from_bytes(cls, data: bytes) -> Segment:
        return cls(BytesIO(data))

    def close(self) -> None:
        self._file.close()

    def keys(self) -> list[str]:
        """Each document's key, in document order."""
        return marshal.loads(self._block(KEYS_BLOCK))  # type: ignore[no-any-return]

    def known_words(self, length: int) -> str:
        """The words of this length that a typo may be corrected to, each between newlines."""
        if not 0 < length <= MAX_KNOWN_WORD_CHARS:
            return ""
        if length not in self._words:
            self._words[length] = self._block(length).decode()
        return self._words[length]

    def postings(self, feature: int) -> tuple[Sequence[int], bytes]:
        """The documents that have the feature, and its impact in each."""
        bucket = self._block(FIRST_BUCKET + (feature >> self._bucket_shift))
        entries = memoryview(bucket).cast("Q")
        start = _first_at_least(entries, feature, 0)
        if start == len(entries) or entries[start] & FEATURE_MASK != feature:
            return (), b""
        end = _first_at_least(entries, feature + (1 << FEATURE_SHIFT), start)
        run = bucket[8 * start : 8 * end]
        return memoryview(run).cast("H")[DOCUMENT_LANE::4].tolist(), run[IMPACT_LANE::8]

    def _block(self, number: int) -> bytes:
        entry = self._read(DIRECTORY_START + number * DIRECTORY_ENTRY.size, DIRECTORY_ENTRY.size)
        offset, length, checksum = DIRECTORY_ENTRY.unpack(entry)
        block = self._read(offset, length)
        if block_checksum(number, block) != checksum:
            raise DamagedCache(f"block {number} fails its checksum")
        return block

    def _read(self, offset: int, length: int) -> bytes:
        try:
            if offset + length <= self._size:
                self._file.seek(offset)
                data = self._file.read(length)
                if len(data) == length:
                    return data
        except OSError as error:
            raise DamagedCache(str(error)) from error
        raise DamagedCache("the file is cut short")


def block_checksum(number: int, block: bytes | memoryview) -> int:
    """Seeded by the block's number, so that a zeroed directory does not pass for empty blocks."""
    return crc32(block, number + 1)


def _first_at_least(entries: Sequence[int], value: int, low: int) -> int:
    # `bisect` is a shared library in many builds, and loading it costs more than this loop.
    high = len(entries)
    while low < high:
        middle = (low + high) // 2
        if entries[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low
