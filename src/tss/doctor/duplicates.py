"""Finding the skills that are described almost alike, without comparing every pair."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from math import hypot, log

from tss.context.descriptions import first_sentence
from tss.doctor.codes import Finding, about_group
from tss.doctor.descriptions import FILLER, bare_name, refer_to_each_other
from tss.search.terms import chunks, terms
from tss.skill import Skill

DUPLICATE_COSINE = 0.7  # docs/check.md says how often this is right.
MAX_COMPARISONS = 12  # For one skill, so that the time grows only with the number of skills.

Vector = dict[str, float]


def near_duplicates(skills: Sequence[Skill]) -> Iterator[Finding]:
    """One finding for each family of copies: ten copies are one problem, not 45."""
    offered = sorted((skill for skill in skills if skill.offered), key=lambda skill: skill.name)
    for family in _families(offered):
        if len(family) > 1 and any(skill.path for skill in family):  # Built-ins cannot be edited.
            yield about_group("near-duplicate", family)


def _families(skills: Sequence[Skill]) -> list[list[Skill]]:
    """Each skill joins a family whose first member it copies, or begins a new one.

    It is compared with the families that share its rarest terms.
    """
    vectors = _vectors(skills)
    families: dict[int, list[Skill]] = {}  # By the row of the first member.
    by_term: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=MAX_COMPARISONS))
    for row, (skill, vector) in enumerate(zip(skills, vectors)):
        rarest = _rarest_terms(vector)
        shared = Counter(chain.from_iterable(by_term[term] for term in rarest))
        for first, _ in shared.most_common(MAX_COMPARISONS):
            is_alike = _cosine(vector, vectors[first]) >= DUPLICATE_COSINE
            if is_alike and not _are_told_apart(skill, skills[first]):
                families[first].append(skill)
                break
        else:
            families[row] = [skill]
            for term in rarest:
                by_term[term].append(row)
    return list(families.values())


def _rarest_terms(vector: Vector) -> list[str]:
    """So many that the others alone could not reach DUPLICATE_COSINE with any vector."""
    rarest = []
    left = 1.0
    for term, weight in vector.items():
        if left < DUPLICATE_COSINE**2:
            break
        rarest.append(term)
        left -= weight * weight
    return rarest


def _cosine(one: Vector, other: Vector) -> float:
    return sum([weight * other[term] for term, weight in one.items() if term in other])


def _vectors(skills: Sequence[Skill]) -> list[Vector]:
    """TF-IDF vectors of unit length, each with its rarest terms first."""

    @cache
    def terms_of(chunk: bytes) -> list[str]:
        return terms(chunk.decode("utf-8", "replace"))

    counts = []
    for skill in skills:
        text = f"{bare_name(skill.name)} {skill.description}" if skill.description else ""
        counts.append(Counter(chain.from_iterable(map(terms_of, chunks(text)))))
    holders = Counter(chain.from_iterable(counts))
    rarity = {term: position for position, (term, _) in enumerate(holders.most_common()[::-1])}
    # Plain IDF would make light of just the words that copies share, be they two or a thousand.
    idfs = {term: max(3, log((len(skills) + 100) / number)) for term, number in holders.items()}

    vectors = []
    for found in counts:
        ordered = sorted(found, key=rarity.__getitem__)
        weights = [log(1 + found[term]) * idfs[term] for term in ordered]
        length = hypot(*weights)
        vectors.append(dict(zip(ordered, [weight / length for weight in weights])))
    return vectors


def _are_told_apart(one: Skill, other: Skill) -> bool:
    """Whether two skills that read alike are siblings, with different jobs."""
    if bare_name(one.name) == bare_name(other.name):
        return False
    ones, others = _own_words(one, other), _own_words(other, one)
    # A word such as "helper" is not enough, unless each has one, as `list-agents` and `list-tools`.
    return bool((ones and others) or (ones | others) - FILLER) or refer_to_each_other(one, other)


def _own_words(skill: Skill, other: Skill) -> set[str]:
    """The terms of its name that its description bears out, and the other does not open with.

    `ci-validator` says "validate", and `deploy-prod` says "production". A renamed copy has none,
    since its new name is not in its description.
    """
    theirs = terms(f"{bare_name(other.name)} {first_sentence(other.description)}")
    # A later sentence counts only if the other never says that word.
    later = set(terms(skill.description)).difference(terms(other.description))
    said = later.union(terms(first_sentence(skill.description))).difference(theirs)
    named = set(terms(bare_name(skill.name))).difference(theirs)
    return {start for start in named if any(word.startswith(start) for word in said)}
