"""Scoring the live skills against a query. docs/ranking.md has the method and the measurements."""

from __future__ import annotations

from math import log

from tss.search.corpus import HEADLINE, MAX_IMPACT, RARE_SHARE, Corpus, feature_of, typical_share
from tss.search.query import Query, Word, parse
from tss.search.terms import is_unspaced, parts, term

PART_WEIGHT = 0.3
CORRECTION_WEIGHT = 0.8
PAIR_WEIGHT = 0.5
GAPPED_PAIR_WEIGHT = 0.1
PAIR_SHARE = 0.1  # Of typical skills that hold two terms, the share that hold them side by side.
NAME_BONUS = 0.2  # For a query that has every word of the skill's name.
COVERAGE_POWER = 0.25
TOPIC_POWER = 0.15
USUAL_HEADLINE_SHARE = 0.15  # Of the skills that hold a term, in their name or description.

MAX_TERMS = 150
MAX_PAIRS = 200
MAX_CORRECTIONS = 6
MAX_KEPT_POSTINGS = 50_000  # Bounds the memory that a long query takes among very many skills.

# Past this many terms, chance matches add up, and a score must be higher to mean as much.
SHORT_QUERY_TERMS = 10
WEAK_SHARE = 0.25
WEAK_SCORE = 0.42
MAX_SUGGESTIONS = 3
RUNNER_UP_SHARE = 0.6
# (skills, score): more skills hold more chance matches. Between two sizes, it follows the log.
# The last is extrapolated; the others hold offers on prompts that need no skill under 3%.
SUGGESTION_THRESHOLDS = ((5, 0.40), (30, 0.49), (270, 0.62), (2400, 0.68), (24000, 0.74))


class Ranking:
    __slots__ = ("_weak_below", "corrections", "hits", "searchable")

    def __init__(
        self,
        hits: list[tuple[int, float]],
        *,
        searchable: bool,
        corrections: dict[str, str],
        weak_below: float,
    ) -> None:
        self.hits = hits  # (row, score) for every match, best first, ties by row.
        self.searchable = searchable  # False when the text has nothing but stopwords.
        self.corrections = corrections  # The word as typed, and what was searched for instead.
        self._weak_below = weak_below

    def is_weak(self, score: float) -> bool:
        """Whether a hit with this score matches little of the query, or only in passing."""
        return score < self._weak_below


def rank(corpus: Corpus, text: str, *, operators: bool) -> Ranking:
    """Every live skill that matches. A word that no skill holds falls back to a near one."""
    query = parse(text, operators=operators)
    scorer = _Scorer(corpus)
    corrections = _repair(query, scorer, spelling=True)
    scores = scorer.scores(query)
    rows = [row for row, score in enumerate(scores) if score]
    for word in query.request:
        if word.required:
            holders = scorer.postings(word.term)
            rows = [row for row in rows if row in holders]
    for phrase in query.excluded:
        banned = scorer.holders_of_phrase(phrase)
        rows = [row for row in rows if row not in banned]
    rows.sort(key=scores.__getitem__, reverse=True)
    return Ranking(
        [(row, scores[row]) for row in rows],
        searchable=bool(query.request),
        corrections=corrections,
        weak_below=min(WEAK_SHARE * scorer.query_mass, WEAK_SCORE * scorer.length_factor),
    )


def suggest(corpus: Corpus, prompt: str) -> list[int]:
    """The rows that a user's prompt calls for with confidence, best first. Mostly none."""
    query = parse(prompt, operators=False)
    scorer = _Scorer(corpus)
    _repair(query, scorer, spelling=False)
    scores = scorer.scores(query)
    bar = max(
        suggestion_threshold(corpus.size) * scorer.length_factor,
        RUNNER_UP_SHARE * max(scores, default=0.0),
    )
    rows = [row for row, score in enumerate(scores) if score >= bar]
    return sorted(rows, key=scores.__getitem__, reverse=True)[:MAX_SUGGESTIONS]


def suggestion_threshold(size: int) -> float:
    for (small, low), (large, high) in zip(SUGGESTION_THRESHOLDS, SUGGESTION_THRESHOLDS[1:]):
        if size < large:
            return low + (high - low) * log(max(size, small) / small) / log(large / small)
    return SUGGESTION_THRESHOLDS[-1][1]


class _Scorer:
    """The scoring of one query."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.query_mass = 0.0  # What a skill with the top impact for every term would score.
        self.length_factor = 1.0
        self._postings: dict[str, dict[int, int]] = {}
        self._room = MAX_KEPT_POSTINGS

    def postings(self, stem: str) -> dict[int, int]:
        if stem in self._postings:
            return self._postings[stem]
        found = self.corpus.postings(feature_of(stem))
        if len(found) <= self._room:
            self._room -= len(found)
            self._postings[stem] = found
        return found

    def holders_of_phrase(self, phrase: list[str]) -> set[int]:
        holders = set(self.postings(phrase[0]))
        for one, other in zip(phrase, phrase[1:]):
            if one != other:
                holders &= self.corpus.postings(feature_of(one) ^ feature_of(other)).keys()
        return holders

    def scores(self, query: Query) -> list[float]:
        """Each row's score, which is zero where it holds no term of the query."""
        corpus = self.corpus
        weights = _term_weights(query)
        features = {stem: feature_of(stem) for stem in weights}
        shares = {stem: typical_share(stem) for stem in weights}
        totals = [0.0] * corpus.size
        covered = [0.0] * corpus.size
        named: dict[int, int] = {}
        held = set()

        for stem, weight in weights.items():
            postings = self.postings(stem)
            headlines = {}
            if postings:
                held.add(stem)
                headlines = corpus.postings(features[stem] ^ HEADLINE)
            # Skills name and describe themselves by their topic, and use other words in passing.
            topical = (len(headlines) / USUAL_HEADLINE_SHARE + 2) / (len(postings) + 2)
            mass = weight * corpus.idf(len(postings), shares[stem]) * topical**TOPIC_POWER
            self.query_mass += mass
            unit = mass / MAX_IMPACT
            for row, impact in postings.items():
                totals[row] += impact * unit
                covered[row] += mass
            for row, impact in headlines.items():
                if impact > 1:
                    named[row] = named.get(row, 0) + impact - 1

        for (one, other), weight in _pair_weights(query.request, weights).items():
            if one in held and other in held:
                postings = corpus.postings(features[one] ^ features[other])
                idf = corpus.idf(len(postings), PAIR_SHARE * shares[one] * shares[other])
                unit = weight * idf / MAX_IMPACT
                for row, impact in postings.items():
                    totals[row] += impact * unit

        for row, share in named.items():
            totals[row] *= 1 + NAME_BONUS * share / (MAX_IMPACT - 1)
        self.length_factor = max(1, sum(weights.values()) / SHORT_QUERY_TERMS) ** 0.4
        whole = self.query_mass
        return [part and t * (part / whole) ** COVERAGE_POWER for t, part in zip(totals, covered)]


def _term_weights(query: Query) -> dict[str, float]:
    """A term counts once, at its best weight, however often the query repeats it."""
    weights: dict[str, float] = {}
    for word in query.request + query.pasted:
        weights[word.term] = max(word.weight, weights.get(word.term, 0.0))
        for stem in filter(None, map(term, parts(word.text))):
            weights[stem] = max(PART_WEIGHT * word.weight, weights.get(stem, 0.0))
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_TERMS]
    return {stem: weights[stem] for stem in heaviest}


def _pair_weights(request: list[Word], kept: dict[str, float]) -> dict[tuple[str, str], float]:
    """Words side by side or one apart, in either order."""
    weights: dict[tuple[str, str], float] = {}
    for distance, factor in ((1, PAIR_WEIGHT), (2, GAPPED_PAIR_WEIGHT)):
        for one, other in zip(request, request[distance:]):
            if one.term != other.term and one.term in kept and other.term in kept:
                pair = min(one.term, other.term), max(one.term, other.term)
                weights[pair] = max(factor * min(one.weight, other.weight), weights.get(pair, 0.0))
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_PAIRS]
    return {pair: weights[pair] for pair in heaviest}


def _repair(query: Query, scorer: _Scorer, *, spelling: bool) -> dict[str, str]:
    """Replace the request's words that no skill holds, and return the spelling corrections."""
    guesses: dict[str, list[str]] = {}
    repaired = []
    for word in query.request:
        substitutes, weight = parts(word.text), word.weight
        # A common word is no typo, even where no skill holds it.
        may_be_typo = spelling and typical_share(word.term) == RARE_SHARE
        repairable = (substitutes or may_be_typo) and not is_unspaced(word.text[0])
        if not repairable or scorer.postings(word.term):
            substitutes = []
        elif may_be_typo and not any(scorer.postings(term(part)) for part in substitutes):
            if word.text not in guesses and len(guesses) < MAX_CORRECTIONS:
                guesses[word.text] = _guess(word, scorer)
            substitutes, weight = guesses.get(word.text, []), weight * CORRECTION_WEIGHT
        found = [Word(text, term(text), weight, word.required) for text in substitutes]
        repaired += [substitute for substitute in found if substitute.term] or [word]
    query.request = repaired
    return {typed: " ".join(guess) for typed, guess in guesses.items() if guess}


def _guess(word: Word, scorer: _Scorer) -> list[str]:
    """What an unknown word was meant to be: a near word, two words run together, or nothing."""
    typed = word.text.casefold()
    if not typed.isalpha():
        return []
    from tss.search.spelling import far_words, near_words

    def support(candidate: str) -> int:
        return sum(scorer.postings(term(candidate)).values())

    segments = [segment for segment, _ in scorer.corpus.parts]
    near = [found for segment in segments for found in near_words(typed, segment)]
    if any(map(support, near)):
        return [max(near, key=support)]
    for cut in range(3, len(typed) - 2):
        halves = [typed[:cut], typed[cut:]]
        if all(map(support, halves)) and scorer.holders_of_phrase([term(h) for h in halves]):
            return halves
    far = [found for segment in segments for found in far_words(typed, segment)]
    return [max(far, key=support)] if any(map(support, far)) else []
