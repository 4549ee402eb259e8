"""Ranking the live skills against a query. docs/ranking.md has the method and the measurements.

A new ranking signal goes in `score`, below. What a word counts for in each part of a skill's file
is settled earlier, when the index is built: see `weights`. Offers are fitted to these scores, so
after a change here or there, run `python -m bench.fit` and copy what it prints into `chance`.
"""

from __future__ import annotations

from tss.search.corpus import MAX_IMPACT, Corpus, typical_share
from tss.search.query import Query, parse
from tss.search.spelling import correct_typos, split_unknown_words
from tss.search.terms import camel_parts, term

PAIR_SHARE = 0.1  # Of typical skills that hold two terms, the share that hold them side by side.
NAME_BONUS = 0.2  # For a query that has every word of the skill's name.
COVERAGE_POWER = 0.25
TOPIC_POWER = 0.15
USUAL_HEADLINE_SHARE = 0.15  # Of the skills that hold a term, in their name or description.
MAX_WHOLE_MATCH_WORDS = 6

# At 270 skills, these call 3% of right top hits weak, and 62% of those for plain chat.
WEAK_SHARE = 0.25
WEAK_SCORE = 0.42
# Past this many terms, chance matches add up, and a score must be higher to mean as much.
SHORT_QUERY_TERMS = 10


class Ranking:
    """Every live skill that matches. A word that no skill holds falls back to a near one."""

    def __init__(self, corpus: Corpus, text: str) -> None:
        query = parse(text)
        self.corrections = correct_typos(corpus, query)  # Each typo, and what was searched for.
        split_unknown_words(corpus, query)
        self.searchable = bool(query.request)  # False when the text has nothing but stopwords.
        self.masses = term_masses(corpus, query)
        scores = score(corpus, query, self.masses)
        _favour_whole_matches(scores, corpus, query, is_identifier=len(text.split()) == 1)
        rows = _obeying_operators(best_first(scores), corpus, query)
        self.hits = [(row, scores[row]) for row in rows]
        length_factor = max(1, sum(query.term_weights().values()) / SHORT_QUERY_TERMS) ** 0.4
        self._weak_below = min(WEAK_SHARE * sum(self.masses.values()), WEAK_SCORE * length_factor)

    def is_weak(self, score: float) -> bool:
        """Whether a hit with this score matches little of the query, or only in passing."""
        return bool(score < self._weak_below)


def _obeying_operators(rows: list[int], corpus: Corpus, query: Query) -> list[int]:
    for word in query.request:
        if word.required:
            holders = corpus.holders(word.term)
            rows = [row for row in rows if row in holders]
    for phrase in query.excluded:
        banned = corpus.holders_of_phrase(phrase)
        rows = [row for row in rows if row not in banned]
    return rows


def score(corpus: Corpus, query: Query, masses: dict[str, float]) -> list[float]:
    """Each row's score, which is zero where it holds no term. Each step is one signal."""
    scores, held_masses = _term_scores(corpus, masses)
    _add_pairs(scores, corpus, query)
    _favour_names(scores, corpus, masses)
    _favour_coverage(scores, held_masses, sum(masses.values()))
    return scores


def best_first(scores: list[float]) -> list[int]:
    """The rows that have a score. Ties go by row."""
    rows = [row for row, value in enumerate(scores) if value]
    return sorted(rows, key=scores.__getitem__, reverse=True)


def term_masses(corpus: Corpus, query: Query) -> dict[str, float]:
    """What each of the query's terms is worth to a skill that has the top impact for it."""
    masses = {}
    for stem, weight in query.term_weights().items():
        holders = len(corpus.holders(stem))
        # Skills name and describe themselves by their topic, and use other words in passing.
        topical = (len(corpus.headliners(stem)) / USUAL_HEADLINE_SHARE + 2) / (holders + 2)
        masses[stem] = weight * corpus.term_idf(stem) * topical**TOPIC_POWER
    return masses


def _term_scores(corpus: Corpus, masses: dict[str, float]) -> tuple[list[float], list[float]]:
    """For each row, its BM25F score, and the mass of the terms that it holds at all."""
    scores = [0.0] * corpus.size
    held_masses = [0.0] * corpus.size
    for stem, mass in masses.items():
        unit = mass / MAX_IMPACT
        for row, impact in corpus.holders(stem).items():
            scores[row] += impact * unit
            held_masses[row] += mass
    return scores, held_masses


def _add_pairs(scores: list[float], corpus: Corpus, query: Query) -> None:
    """Words that are neighbours in both the query and the skill."""
    for (one, other), weight in query.pair_weights().items():
        if corpus.holders(one) and corpus.holders(other):
            holders = corpus.holders_of_pair(one, other)
            idf = corpus.idf(len(holders), PAIR_SHARE * typical_share(one) * typical_share(other))
            unit = weight * idf / MAX_IMPACT
            for row, impact in holders.items():
                scores[row] += impact * unit


def _favour_names(scores: list[float], corpus: Corpus, masses: dict[str, float]) -> None:
    for row, share in name_shares(corpus, masses).items():
        scores[row] *= 1 + NAME_BONUS * share


def name_shares(corpus: Corpus, masses: dict[str, float]) -> dict[int, float]:
    """The share of each skill's name that the query holds, where it holds any."""
    shares: dict[int, int] = {}
    for stem in masses:
        for row, impact in corpus.headliners(stem).items():
            if impact > 1:
                shares[row] = shares.get(row, 0) + impact - 1
    return {row: share / (MAX_IMPACT - 1) for row, share in shares.items()}


def _favour_coverage(scores: list[float], held_masses: list[float], query_mass: float) -> None:
    """By the share of the query that a skill holds."""
    for row, held_mass in enumerate(held_masses):
        if held_mass:
            scores[row] *= (held_mass / query_mass) ** COVERAGE_POWER


def _favour_whole_matches(
    scores: list[float], corpus: Corpus, query: Query, *, is_identifier: bool
) -> None:
    """A skill with all of a short query's words goes ahead of any that has just one of them.

    Unless the query is one identifier, two of the words must stand together in the skill, as the
    parts of one do. A long body has most words somewhere.
    """
    holders = {
        stem: corpus.holders(stem).keys() | corpus.holders(word.term).keys()
        for word in query.request[: MAX_WHOLE_MATCH_WORDS + 1]
        for stem in filter(None, map(term, camel_parts(word.text) or [word.text]))
    }
    if not 1 < len(holders) <= MAX_WHOLE_MATCH_WORDS:
        return
    whole = set.intersection(*holders.values())
    if whole and not is_identifier:
        pairs = [(one, other) for one in holders for other in holders if one < other]
        whole &= {row for pair in pairs for row in corpus.holders_of_pair(*pair)}
    single: set[int] = set()
    seen: set[int] = set()
    for rows in holders.values():
        single = (single - rows) | (rows - seen)
        seen |= rows
    best_single = max(map(scores.__getitem__, single), default=0.0)
    for row in whole:  # The fraction keeps them in their order.
        scores[row] = max(scores[row], best_single + scores[row] / 1000)
