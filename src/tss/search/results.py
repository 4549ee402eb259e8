"""A query's answer: the ranking, led by a skill that the query names or a project's own."""

from __future__ import annotations

from tss.search.names import resolve
from tss.search.rank import rank
from tss.skill import Skill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Protocol

    from tss.search.corpus import Corpus

    class Searchable(Protocol):
        """The skills to search. A skill's row is its place in `names`."""

        names: list[str]
        aliases: dict[str, str]
        languages: list[str]
        corpus: Corpus

        def skill(self, row: int) -> Skill: ...

        def commands(self) -> dict[str, str]:
            """What a person can type after `/`, with the skill that each reaches."""


DEFAULT_MAX = 5

# A project's skill is short beside a published one, so it scores less for the same job. It does
# that job if its name and description have over half of the query's words that the top hit's have,
# and it reaches this share of the top hit's score.
RIVAL_SCORE_SHARE = 0.2
MAX_RIVAL_PLACE = 60


class Hit:
    __slots__ = ("score", "skill", "weak")

    def __init__(self, skill: Skill, score: float, weak: bool) -> None:
        self.skill = skill
        self.score = score
        self.weak = weak


class Results:
    __slots__ = ("corrections", "hits", "languages", "searchable", "total")

    def __init__(
        self,
        hits: list[Hit],
        total: int,
        searchable: bool,
        corrections: dict[str, str],
        languages: Sequence[str] = ("English",),
    ) -> None:
        self.hits = hits
        self.total = total  # Of all matches, shown or not.
        self.searchable = searchable
        self.corrections = corrections
        self.languages = languages  # Of the skills, and so of the words that can match.


def search(skills: Searchable, query: str, limit: int = DEFAULT_MAX) -> Results:
    ranking = rank(skills.corpus, query, operators=True)
    named = [skills.names.index(name) for name in resolve(query, skills.names, skills.aliases)]
    hits = ranking.hits
    scores = dict(hits)
    rivals = project_rivals(skills, list(scores), scores, ranking.terms)
    hits = [(row, hits[0][1]) for row in rivals] + [hit for hit in hits if hit[0] not in rivals]
    if named:
        best = hits[0][1] if hits else 1.0
        named.sort(key=lambda row: -scores.get(row, 0.0))
        hits = [(row, best) for row in named] + [hit for hit in hits if hit[0] not in named]
    shown = [
        Hit(skills.skill(row), score, row not in named and ranking.is_weak(score))
        for row, score in hits[:limit]
    ]
    searchable = ranking.searchable or bool(named)
    return Results(
        shown, len(hits), searchable, {} if named else ranking.corrections, skills.languages
    )


def project_rivals(
    skills: Searchable,
    rows: list[int],
    scores: Mapping[int, float] | list[float],
    terms: Iterable[str],
) -> list[int]:
    """The project's own skills that do the same job as the top hit, which they should outrank."""
    if not rows or skills.skill(rows[0]).source == "project":
        return []
    corpus, top = skills.corpus, rows[0]
    close = [
        row for row in rows[1:MAX_RIVAL_PLACE] if scores[row] >= RIVAL_SCORE_SHARE * scores[top]
    ]
    topics = [found for found in map(corpus.headliners, terms) if top in found]
    alike = [row for row in close if 2 * sum(row in topic for topic in topics) > len(topics)]
    return [row for row in alike if skills.skill(row).source == "project"]
