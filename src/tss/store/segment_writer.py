"""Sorting a segment's entries and laying out its file. `tss.store.segment` has the format.

There are millions of entries, so no Python statement runs for each: their fields are set a lane
of bytes at a time, and the loops are `map`s.
"""

from __future__ import annotations

import marshal
import sys
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable
from zlib import crc32

from tss.common.errors import TssError
from tss.search.corpus import PRIME
from tss.search.weights import Document, Lexicon, impacts_of
from tss.store import segment
from tss.store.segment import DOCUMENT_LANE, IMPACT_LANE

_ENTRIES_PER_BUCKET = 256
_TOP_LANE = 7 if sys.byteorder == "little" else 0


class Entries:
    """Entries wait packed, split by their top byte, so that only one part is ever unpacked."""

    def __init__(self) -> None:
        self.parts = [array("d") for _ in range(256)]

    def add(self, document: int, features: list[int], impacts: bytes) -> None:
        count = len(features)
        packed = bytearray(array("Q", features))
        packed[IMPACT_LANE::8] = impacts
        memoryview(packed).cast("H")[DOCUMENT_LANE::4] = array("H", [document]) * count
        parts = map(self.parts.__getitem__, packed[_TOP_LANE::8])
        # Under this top byte any entry is an ordinary float, and floats sort as their bits do,
        # in half the time of 64-bit integers. The part remembers the real byte.
        packed[_TOP_LANE::8] = b"\x40" * count
        deque(map(array.append, parts, memoryview(packed).cast("d")), maxlen=0)

    def merge(self, parts: list[bytes]) -> None:
        for part, more in zip(self.parts, parts):
            part.frombytes(more)

    def drain(self) -> array[int]:
        """Hand over every entry, in order."""
        entries = array("Q")
        for top, part in enumerate(self.parts):
            packed = bytearray(array("d", sorted(part)))
            packed[_TOP_LANE::8] = bytes([top]) * len(part)
            entries.frombytes(packed)
            del part[:]
        return entries


def pack(keys: list[str], known_words: dict[str, int], unsorted: Entries) -> bytes:
    """The bytes of a segment."""
    by_length: list[list[str]] = [[] for _ in range(segment.MAX_KNOWN_WORD_CHARS + 1)]
    for word in sorted(known_words):
        if known_words[word] and word.isalpha() and len(word) < len(by_length):
            by_length[len(word)].append(word)
    blocks: list[bytes | memoryview] = [marshal.dumps(keys, 2)]
    blocks += ["\n".join(["", *same_length, ""]).encode() for same_length in by_length[1:]]

    entries = unsorted.drain()
    bucket_bits = (len(entries) // _ENTRIES_PER_BUCKET).bit_length()
    cuts = [bisect_left(entries, n << 64 - bucket_bits) for n in range((1 << bucket_bits) + 1)]
    packed = memoryview(entries).cast("B")
    blocks += [packed[8 * start : 8 * end] for start, end in zip(cuts, cuts[1:])]

    directory = bytearray()
    offset = segment.DIRECTORY_START + len(blocks) * segment.DIRECTORY_ENTRY.size
    for number, block in enumerate(blocks):
        checksum = segment.block_checksum(number, block)
        directory += segment.DIRECTORY_ENTRY.pack(offset, len(block), checksum)
        offset += len(block)
    content_id = (int.from_bytes(directory, "big") % PRIME).to_bytes(16, "big")
    header = segment.HEADER.pack(segment.MAGIC, segment.FORMAT, bucket_bits, content_id)
    return b"".join([header, segment.CHECKSUM.pack(crc32(header)), directory, *blocks])


class SegmentBuilder:
    """A segment in the making. Only one document's text is held at a time."""

    def __init__(self) -> None:
        self._lexicon = Lexicon()
        self._entries = Entries()

    def add(self, number: int, document: Document) -> None:
        if number >= segment.MAX_DOCUMENTS:
            raise TssError(
                f"There are more than {segment.MAX_DOCUMENTS:,} skills to index.",
                remedy="Remove some skills or plugins.",
            )
        self._entries.add(number, *impacts_of(document, self._lexicon))

    def dump(self) -> bytes:
        """What `merge` takes, in another process."""
        return marshal.dumps((dict(self._lexicon.known_words), self._entries.parts))

    def merge(self, dumped: bytes) -> None:
        known_words, entries = marshal.loads(dumped)
        self._lexicon.known_words.update(known_words)
        self._entries.merge(entries)

    def finish(self, keys: list[str]) -> bytes:
        """The bytes of the segment, given each document's key in the order of their numbers."""
        return pack(keys, self._lexicon.known_words, self._entries)


def build_segment(documents: Iterable[Document]) -> bytes:
    keys: list[str] = []
    builder = SegmentBuilder()
    for number, document in enumerate(documents):
        keys.append(document.key)
        builder.add(number, document)
    return builder.finish(keys)
