"""Reading a query or a prompt: its words, how much each counts, and `+word` and `-word`."""

from __future__ import annotations

from tss.search.pasted import request_and_pasted
from tss.search.terms import chunks, parts, term, terms, words
from tss.search.vocabulary import CONVERSATIONAL, EXPANSIONS, TROUBLE_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_TERMS = 150
MAX_PAIRS = 200

CONVERSATIONAL_WEIGHT = 0.5
PART_WEIGHT = 0.3
PAIR_WEIGHT = 0.5
GAPPED_PAIR_WEIGHT = 0.1
PASTED_WEIGHT = 0.5
# However much is pasted, it weighs in all this share of the request. When the request is as bare
# as "why does this fail?", the pasted text is all there is to go by, and weighs as so many words.
PASTED_SHARE, PASTED_ALONE_WORDS = 0.4, 8
# A word counts for less the deeper it lies in the request: three quarters at this depth, and
# never less than half.
FADING_TERMS = 30


class Word:
    def __init__(self, text: str, term: str, weight: float = 1.0, required: bool = False) -> None:
        self.text = text
        self.term = term
        self.weight = weight
        self.required = required


class Query:
    def __init__(self, request: list[Word], pasted: list[Word]) -> None:
        self.request = request  # In order, without stopwords.
        self.pasted = pasted  # From code and logs.
        self.excluded: list[list[str]] = []  # The terms of each `-word`: `-react-native` has two.

    def keep(self, is_kept: Callable[[str], object]) -> None:
        """Drop the words whose term fails the test."""
        self.request = [word for word in self.request if is_kept(word.term)]
        self.pasted = [word for word in self.pasted if is_kept(word.term)]

    def term_weights(self) -> dict[str, float]:
        """The heaviest terms. Each counts once, at its best weight, however often it is used."""
        weights: dict[str, float] = {}
        for word in self.request + self.pasted:
            weights[word.term] = max(word.weight, weights.get(word.term, 0.0))
            for stem in filter(None, map(term, parts(word.text))):
                weights[stem] = max(PART_WEIGHT * word.weight, weights.get(stem, 0.0))
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_TERMS]
        return {stem: weights[stem] for stem in heaviest}

    def pair_weights(self) -> dict[tuple[str, str], float]:
        """The request's terms that are side by side or one apart, in either order."""
        kept = self.term_weights()
        weights: dict[tuple[str, str], float] = {}
        for distance, factor in ((1, PAIR_WEIGHT), (2, GAPPED_PAIR_WEIGHT)):
            for one, other in zip(self.request, self.request[distance:]):
                if one.term != other.term and one.term in kept and other.term in kept:
                    pair = min(one.term, other.term), max(one.term, other.term)
                    weight = factor * min(one.weight, other.weight)
                    weights[pair] = max(weight, weights.get(pair, 0.0))
        for word in self.request:  # "PR" finds "pull request" as a phrase.
            stems = terms(EXPANSIONS.get(word.text.lower(), ""))
            if len(stems) == 2:
                weights.setdefault((min(stems), max(stems)), PAIR_WEIGHT * word.weight)
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_PAIRS]
        return {pair: weights[pair] for pair in heaviest}


def parse(text: str) -> Query:
    """Any text is a query. `+word` requires a word, and `-word` excludes it."""
    request_text, pasted_text = request_and_pasted(text)
    request: list[Word] = []
    excluded = []
    for piece in request_text.split():
        sign = piece[0] if _starts_a_word(piece[1:]) else ""
        found = words_of(piece)
        if sign != "-":
            for word in found:
                word.required = sign == "+"
            request += found
        elif found:
            excluded.append([word.term for word in found])
    query = query_of(request, pasted_text)
    query.excluded = excluded
    return query


def query_of(request: list[Word], pasted_text: str) -> Query:
    """Weigh the request's words by their place, and the pasted ones against those."""
    pasted = words_of(pasted_text)
    if not request:
        request, pasted = pasted, []
    for position, word in enumerate(request):
        depth = min(position, len(request) - position + FADING_TERMS)
        word.weight *= 0.5 + 0.5 * FADING_TERMS / (FADING_TERMS + depth)
    _weigh_pasted(pasted, request)
    return Query(request, pasted)


def _weigh_pasted(pasted: list[Word], request: list[Word]) -> None:
    """Share out what pasted text may weigh. A trace repeats the name of what it is about."""
    budget = PASTED_SHARE * sum({word.term: word.weight for word in request}.values())
    if all(word.text.lower() in TROUBLE_WORDS for word in request):
        budget = PASTED_ALONE_WORDS
    counts: dict[str, int] = {}
    for word in pasted:
        counts[word.term] = counts.get(word.term, 0) + 1
    for word in pasted:
        word.weight *= min(PASTED_WEIGHT, budget * counts[word.term] / len(pasted))


def _starts_a_word(text: str) -> bool:
    """True of `pdf` and `.NET`, so that `--force`, `->`, `-1` and a list's dash stay text."""
    return text.lstrip(".\"'")[:1].isalpha() or (text.isalnum() and not text.isdigit())


def words_of(text: str) -> list[Word]:
    return [
        Word(word, stem, CONVERSATIONAL_WEIGHT if word.lower() in CONVERSATIONAL else 1.0)
        for chunk in chunks(text)
        for word in words(chunk)
        if (stem := term(word))
    ]
