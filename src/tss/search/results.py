"""A query's answer: the hits, led by a skill that the query names or a project's own."""

from __future__ import annotations

from math import sqrt

from tss.search.corpus import Corpus
from tss.search.names import resolve
from tss.search.rank import Ranking
from tss.search.terms import terms
from tss.skill import Skill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Protocol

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
MUTED_SHARE = 0.9  # Of its score, so that a muted skill goes after those that match about as well.

MAX_SUPPORTERS, MAX_SUPPORT_PLACE = 2, 20
# In the benchmark, 52% of the hits from the top hit's plugin reach this, and 13% of the others.
SUPPORT_COSINE = 0.13


class Hit:
    def __init__(self, skill: Skill, score: float, weak: bool) -> None:
        self.skill = skill
        self.score = score
        self.weak = weak


class Results:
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
    ranking = Ranking(skills.corpus, query)
    scores = dict(ranking.hits)
    names = resolve(query, skills.names, skills.aliases)
    named = sorted(map(skills.names.index, names), key=lambda row: -scores.get(row, 0.0))
    rivals = project_rivals(skills, list(scores), scores, ranking.masses)
    leaders = dict.fromkeys(named + rivals, max(scores.values(), default=1.0))
    scores = leaders | {row: score for row, score in scores.items() if row not in leaders}

    distinct: dict[str, Hit] = {}  # By digest, since the copies of one file are one skill.
    total = len(scores)
    unmuted: set[str] = set()
    for row, score in scores.items():
        if len(unmuted) >= limit:
            break
        skill = skills.skill(row)
        key = skill.digest or skill.name
        copy = distinct.get(key)
        if copy:
            total -= 1
        if not copy or (copy.skill.muted and not skill.muted and copy.skill.name not in names):
            share = MUTED_SHARE if skill.muted else 1.0
            distinct[key] = Hit(skill, share * score, row not in named and ranking.is_weak(score))
        if not skill.muted:
            unmuted.add(key)
    hits = sorted(distinct.values(), key=lambda hit: (hit.skill.name not in names, -hit.score))
    corrections = {} if named else ranking.corrections
    searchable = ranking.searchable or bool(named)
    return Results(hits[:limit], total, searchable, corrections, skills.languages)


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


def supporters(corpus: Corpus, skills: Sequence[Skill]) -> list[int]:
    """The places of the first hits that are described like the top one."""
    found = [
        place
        for place, skill in enumerate(skills[1:MAX_SUPPORT_PLACE], start=1)
        if likeness(corpus, skills[0], skill) >= SUPPORT_COSINE
    ]
    return found[:MAX_SUPPORTERS]


def likeness(corpus: Corpus, one: Skill, other: Skill) -> float:
    """The cosine of two skills' names and descriptions, with each term weighed by its IDF."""
    ours, theirs = (set(terms(f"{skill.name} {skill.description}")) for skill in (one, other))

    def mass(held: set[str]) -> float:
        return sum(corpus.term_idf(term) ** 2 for term in sorted(held))

    shared = mass(ours & theirs)
    return shared and shared / sqrt(mass(ours) * mass(theirs))
