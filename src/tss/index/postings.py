"""Building a segment: every document's score for every feature, worked out ahead of any search.

Field lengths are measured against constants, not the corpus's averages. A document therefore
scores the same in any segment, and a small overlay needs nothing from the segment beneath it.
"""

from __future__ import annotations

import marshal
from array import array
from bisect import bisect_left
from collections import Counter
from itertools import chain
from operator import xor
from zlib import crc32

from tss.errors import TssError
from tss.search import segment, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


class Document:
    __slots__ = ("body", "description", "key", "name")

    def __init__(self, key: str, name: str, description: str, body: str) -> None:
        self.key = key
        self.name = name
        self.description = description
        self.body = body


def build_segment(documents: Iterable[Document]) -> bytes:
    """The bytes of a segment. Only one document's text is held at a time."""
    keys: list[str] = []
    entries: list[int] = []
    lexicon = _Lexicon()
    for number, document in enumerate(documents):
        if number == segment.MAX_DOCUMENTS:
            raise TssError(
                f"There are more than {segment.MAX_DOCUMENTS:,} skills to index.",
                remedy="Remove or disable some skills or plugins.",
            )
        keys.append(document.key)
        for weights in _weights(document, lexicon):
            entries += [
                feature | max(1, round(255 * tf / (tf + 5))) << 16 | number
                for feature, tf in weights.items()
            ]
    entries.sort()
    bits = (len(entries) // 256).bit_length()
    cuts = [bisect_left(entries, b << 64 - bits) for b in range((1 << bits) + 1)]
    buckets = [array("Q", entries[a:b]).tobytes() for a, b in zip(cuts, cuts[1:])]
    return _pack([marshal.dumps(keys, 2), *[b""] * segment.MAX_KNOWN_WORD_CHARS, *buckets], bits)


class _Lexicon(dict):  # type: ignore[type-arg]
    def __missing__(self, chunk: bytes) -> list[tuple[int, int, int]]:
        self[chunk] = found = [segment.codes(t) for t in terms.terms(chunk.decode())]
        return found


def _weights(document: Document, lexicon: _Lexicon) -> Iterator[dict[int, float]]:
    singles: dict[int, float] = {}
    pairs: dict[int, float] = {}
    for text, weight, pair_weight, b, usual in (
        (document.name, 4, 2, 0.5, 4),
        (document.description, 2, 2, 0, 1),
        (document.body, 0.3, 0.3, 0.75, 1000),
    ):
        found = list(chain.from_iterable(map(lexicon.__getitem__, terms.chunks(text))))
        if found:
            own, first, second = zip(*found)
            scale = weight / (1 - b + b * len(own) / usual)
            for feature, count in Counter(own).items():
                singles[feature] = singles.get(feature, 0) + count * scale
            for feature, count in Counter(map(xor, first, second[1:])).items():
                pairs[feature] = pairs.get(feature, 0) + count * pair_weight
    yield singles
    yield pairs


def _pack(blocks: list[bytes], bucket_bits: int) -> bytes:
    from hashlib import blake2b

    digest = blake2b(digest_size=16)
    directory = bytearray()
    offset = segment.DIRECTORY_START + len(blocks) * segment.DIRECTORY_ENTRY.size
    for number, block in enumerate(blocks):
        checksum = segment.block_checksum(number, block)
        directory += segment.DIRECTORY_ENTRY.pack(offset, len(block), checksum)
        offset += len(block)
    digest.update(directory)
    header = segment.HEADER.pack(segment.MAGIC, segment.FORMAT, bucket_bits, digest.digest())
    return b"".join([header, segment.CHECKSUM.pack(crc32(header)), directory, *blocks])
