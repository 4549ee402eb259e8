"""Scoring the live skills against a query."""

from __future__ import annotations

from math import log

from tss.search.segment import Segment, codes
from tss.search.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_QUERY_CHARS = 4000


class Corpus:
    """The skills that are live here. `slots[document]` is a row below `size`, or -1."""

    __slots__ = ("parts", "size")

    def __init__(self, parts: list[tuple[Segment, Sequence[int]]], size: int) -> None:
        self.parts = parts
        self.size = size

    def postings(self, feature: int) -> dict[int, int]:
        found: dict[int, int] = {}
        for segment, slots in self.parts:
            documents, impacts = segment.postings(feature)
            found.update(zip(map(slots.__getitem__, documents), impacts))
        found.pop(-1, None)
        return found


class Ranking:
    __slots__ = ("corrections", "hits", "scale", "searchable")

    def __init__(self, hits: list[tuple[int, float]], term_count: int) -> None:
        self.hits = hits
        self.searchable = term_count > 0
        self.corrections: dict[str, str] = {}
        self.scale: float = term_count**0.3

    def is_weak(self, score: float) -> bool:
        return score < 0.15 * self.scale


def rank(corpus: Corpus, text: str, *, operators: bool) -> Ranking:
    pieces = text[:MAX_QUERY_CHARS].split()
    required = [t for p in pieces if operators and p[0] == "+" for t in terms(p)]
    excluded = [t for p in pieces if operators and p[0] == "-" for t in terms(p)]
    found = [codes(t) for p in pieces if not (operators and p[0] == "-") for t in terms(p)]
    singles = dict.fromkeys((c[0] for c in found), 1.0)
    pairs = dict.fromkeys((a[1] ^ b[2] for a, b in zip(found, found[1:])), 0.4)
    scores = [0.0] * corpus.size
    for feature, weight in {**singles, **pairs}.items():
        postings = corpus.postings(feature)
        idf = log((corpus.size + 1) / (len(postings) + 0.5)) / log(corpus.size + 2)
        for row, impact in postings.items():
            scores[row] += weight * idf * impact / 255
    rows = {row for row, score in enumerate(scores) if score}
    for term in required:
        rows &= corpus.postings(codes(term)[0]).keys()
    for term in excluded:
        rows -= corpus.postings(codes(term)[0]).keys()
    order = sorted(sorted(rows), key=scores.__getitem__, reverse=True)
    return Ranking([(row, scores[row]) for row in order], len(singles))


def suggest(corpus: Corpus, prompt: str) -> list[int]:
    ranking = rank(corpus, prompt, operators=False)
    return [row for row, score in ranking.hits[:3] if score >= 0.36 * ranking.scale]
