"""Finding the skills that are described almost alike, without comparing every pair."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from math import fsum, hypot, log

from tss.search.terms import chunks, terms

DUPLICATE_COSINE = 0.7  # docs/check.md says how often this is right.


def near_duplicates(texts: Sequence[tuple[str, str]]) -> list[tuple[int, int, float]]:
    """Pairs of skills, given by name and description, that say nearly the same. Closest first.

    With terms in order of rarity, two vectors agree only from their first shared term on. The
    squared lengths that they have left there, multiplied, bound their squared cosine.
    """
    vectors = _vectors(texts)
    least = DUPLICATE_COSINE**2
    pairs = []
    earlier: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for index, vector in enumerate(vectors):
        candidates = set()
        left = 1.0
        for term, weight in vector.items():
            if left < least:
                break
            for other, other_left in earlier[term]:
                if left * other_left >= least:
                    candidates.add(other)
            earlier[term].append((index, left))
            left -= weight * weight
        for other in candidates:
            theirs = vectors[other]
            similarity = fsum([vector[t] * theirs[t] for t in vector.keys() & theirs.keys()])
            if similarity >= DUPLICATE_COSINE:
                pairs.append((other, index, min(similarity, 1.0)))
    return sorted(pairs, key=lambda pair: (-pair[2], pair))


def _vectors(texts: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
    """TF-IDF vectors of unit length, each with its rarest terms first."""

    @cache
    def terms_of(chunk: bytes) -> list[str]:
        return terms(chunk.decode("utf-8", "replace"))

    counts = []
    for name, description in texts:
        text = f"{name.rpartition(':')[2]} {description}" if description else ""
        counts.append(Counter(chain.from_iterable(map(terms_of, chunks(text)))))
    holders = Counter(chain.from_iterable(counts))
    rarity = {term: position for position, (term, _) in enumerate(holders.most_common()[::-1])}
    # With a few skills, plain IDF would make light of just the words that two copies share.
    idfs = {term: log((len(texts) + 100) / number) for term, number in holders.items()}

    vectors = []
    for found in counts:
        ordered = sorted(found, key=rarity.__getitem__)
        weights = [log(1 + found[term]) * idfs[term] for term in ordered]
        length = hypot(*weights)
        vectors.append(dict(zip(ordered, [weight / length for weight in weights])))
    return vectors
