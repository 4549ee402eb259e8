"""A query's answer: the ranking, with a skill that the query names put first."""

from __future__ import annotations

from tss.search.names import resolve
from tss.search.rank import rank
from tss.skill import Skill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from tss.search.corpus import Corpus

    class Searchable(Protocol):
        """The skills to search. A skill's row is its place in `names`."""

        names: list[str]
        aliases: dict[str, str]
        corpus: Corpus

        def skill(self, row: int) -> Skill: ...


DEFAULT_MAX = 5


class Hit:
    __slots__ = ("score", "skill", "weak")

    def __init__(self, skill: Skill, score: float, weak: bool) -> None:
        self.skill = skill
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


def search(skills: Searchable, query: str, limit: int = DEFAULT_MAX) -> Results:
    ranking = rank(skills.corpus, query, operators=True)
    named = [skills.names.index(name) for name in resolve(query, skills.names, skills.aliases)]
    hits = ranking.hits
    if named:
        scores = dict(hits)
        best = hits[0][1] if hits else 1.0
        named.sort(key=lambda row: -scores.get(row, 0.0))
        hits = [(row, best) for row in named] + [hit for hit in hits if hit[0] not in named]
    shown = [
        Hit(skills.skill(row), score, row not in named and ranking.is_weak(score))
        for row, score in hits[:limit]
    ]
    searchable = ranking.searchable or bool(named)
    return Results(shown, len(hits), searchable, {} if named else ranking.corrections)
