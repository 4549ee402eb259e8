"""Which skills fit a prompt well enough to be offered unasked."""

from __future__ import annotations

from math import log

from tss.search.corpus import Corpus
from tss.search.query import parse
from tss.search.rank import length_factor, score, term_masses
from tss.search.spelling import split_unknown_words

MAX_SUGGESTIONS = 3
RUNNER_UP_SHARE = 0.6
# (skills, score): more skills hold more chance matches. Between two sizes, it follows the log.
# The last is extrapolated; the others hold offers on prompts that need no skill under 3%.
SUGGESTION_THRESHOLDS = ((5, 0.40), (30, 0.49), (270, 0.62), (2400, 0.68), (24000, 0.74))


def suggest(corpus: Corpus, prompt: str) -> list[int]:
    """The rows that a user's prompt calls for with confidence, best first. Mostly none."""
    query = parse(prompt, operators=False)
    split_unknown_words(corpus, query)
    scores = score(corpus, query, term_masses(corpus, query))
    bar = max(
        suggestion_threshold(corpus.size) * length_factor(query),
        RUNNER_UP_SHARE * max(scores, default=0.0),
    )
    rows = [row for row, value in enumerate(scores) if value >= bar]
    return sorted(rows, key=scores.__getitem__, reverse=True)[:MAX_SUGGESTIONS]


def suggestion_threshold(size: int) -> float:
    for (small, low), (large, high) in zip(SUGGESTION_THRESHOLDS, SUGGESTION_THRESHOLDS[1:]):
        if size < large:
            return low + (high - low) * log(max(size, small) / small) / log(large / small)
    return SUGGESTION_THRESHOLDS[-1][1]
