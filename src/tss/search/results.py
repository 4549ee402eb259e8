"""A query's answer: the ranking, with a skill that the query names put first."""

from __future__ import annotations

from tss.search.names import resolve
from tss.search.rank import rank
from tss.search.view import Row, View

DEFAULT_MAX = 5


class Hit:
    __slots__ = ("row", "score", "weak")

    def __init__(self, row: Row, score: float, weak: bool) -> None:
        self.row = row
        self.score = score
        self.weak = weak


class Results:
    __slots__ = ("corrections", "hits", "searchable", "total")

    def __init__(
        self, hits: list[Hit], total: int, searchable: bool, corrections: dict[str, str]
    ) -> None:
        self.hits = hits
        self.total = total  # Of all matches, shown or not.
        self.searchable = searchable
        self.corrections = corrections


def search(view: View, query: str, limit: int = DEFAULT_MAX) -> Results:
    ranking = rank(view.corpus, query, operators=True)
    named = [view.names.index(name) for name in resolve(query, view.names, view.aliases)]
    hits = ranking.hits
    if named:
        scores = dict(hits)
        best = hits[0][1] if hits else 1.0
        named.sort(key=lambda row: -scores.get(row, 0.0))
        hits = [(row, best) for row in named] + [hit for hit in hits if hit[0] not in named]
    shown = [
        Hit(view.row(row), score, row not in named and ranking.is_weak(score))
        for row, score in hits[:limit]
    ]
    searchable = ranking.searchable or bool(named)
    return Results(shown, len(hits), searchable, {} if named else ranking.corrections)
