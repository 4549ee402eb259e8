"""Finding the skills that are described almost alike, without comparing every pair."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from math import fsum, hypot, log

from tss.context.descriptions import first_sentence
from tss.doctor.codes import Finding, about_group
from tss.doctor.triggers import FILLER, bare_name, refer_to_each_other
from tss.search.terms import chunks, terms
from tss.skill import Skill

DUPLICATE_COSINE = 0.7  # docs/check.md says how often this is right.
MAX_COMPARISONS = 12  # For one skill, so that the time grows only with the number of skills.


class _Wording:
    """The terms that a skill is named and described with."""

    def __init__(self, skill: Skill) -> None:
        self.skill = skill
        self.name = _terms(bare_name(skill.name))
        self.description = _terms(skill.description)
        self.vector: dict[str, float] = {}  # TF-IDF, of unit length, with the rarest terms first.

    @cached_property
    def opening(self) -> set[str]:
        return set(_terms(first_sentence(self.skill.description)))


def _terms(text: str) -> list[str]:
    return list(chain.from_iterable(map(_terms_of_chunk, chunks(text))))


@cache
def _terms_of_chunk(chunk: bytes) -> list[str]:
    return terms(chunk.decode("utf-8", "replace"))


def near_duplicates(skills: Sequence[Skill]) -> Iterator[Finding]:
    """One finding for each family of copies: ten copies are one problem, not 45."""
    offered = [skill for skill in skills if skill.offered and skill.description]
    wordings = [_Wording(skill) for skill in sorted(offered, key=lambda skill: skill.name)]
    _fill_vectors(wordings)
    for family in _families(wordings):
        if len(family) > 1 and any(skill.path for skill in family):  # Built-ins cannot be edited.
            yield about_group("near-duplicate", family)


def _fill_vectors(wordings: Sequence[_Wording]) -> None:
    counts = [Counter(wording.name + wording.description) for wording in wordings]
    holders = Counter(chain.from_iterable(counts))
    # Plain IDF would make light of just the words that copies share, be they two or a thousand.
    idfs = {term: max(3, log((len(counts) + 100) / number)) for term, number in holders.items()}
    rarity = {term: position for position, (term, _) in enumerate(holders.most_common()[::-1])}
    for wording, found in zip(wordings, counts):
        ordered = sorted(found, key=rarity.__getitem__)
        weights = [log(1 + found[term]) * idfs[term] for term in ordered]
        length = hypot(*weights)
        wording.vector = dict(zip(ordered, [weight / length for weight in weights]))


def _families(wordings: Sequence[_Wording]) -> Iterable[list[Skill]]:
    """Each skill joins a family whose first member it copies, or begins a new one.

    It is compared with the families that share its rarest terms.
    """
    families: dict[_Wording, list[Skill]] = {}  # By the first member.
    by_term: dict[str, deque[_Wording]] = defaultdict(lambda: deque(maxlen=MAX_COMPARISONS))
    for wording in wordings:
        rarest = list(_rarest_terms(wording))
        shared = Counter(chain.from_iterable(by_term[term] for term in rarest))
        for first, _ in shared.most_common(MAX_COMPARISONS):
            if _are_alike(wording, first) and not _are_siblings(wording, first):
                families[first].append(wording.skill)
                break
        else:
            families[wording] = [wording.skill]
            for term in rarest:
                by_term[term].append(wording)
    return families.values()


def _rarest_terms(wording: _Wording) -> Iterator[str]:
    """So many that the others alone could not reach DUPLICATE_COSINE with any vector."""
    left = 1.0
    for term, weight in wording.vector.items():
        if left < DUPLICATE_COSINE**2:
            return
        yield term
        left -= weight * weight


def _are_alike(one: _Wording, other: _Wording) -> bool:
    shared = one.vector.keys() & other.vector.keys()
    return fsum([one.vector[term] * other.vector[term] for term in shared]) >= DUPLICATE_COSINE


def _are_siblings(one: _Wording, other: _Wording) -> bool:
    """Whether two skills that read alike say that they do different jobs."""
    ones, others = _own_words(one, other), _own_words(other, one)
    # A word such as "helper" is not enough, unless each has one, as `list-agents` and `list-tools`.
    if (ones and others) or (ones | others) - FILLER:
        return True
    return refer_to_each_other(one.skill, other.skill)


def _own_words(one: _Wording, other: _Wording) -> set[str]:
    """The terms of its name that its description bears out, and the other does not open with.

    `ci-validator` says "validate", and `deploy-prod` says "production". A renamed copy has none,
    since its new name is not in its description.
    """
    named = set(one.name).difference(other.name, other.opening)
    # A later sentence counts only if the other never says that word.
    said = (one.opening | set(one.description).difference(other.description)) - other.opening
    return {start for start in named if any(word.startswith(start) for word in said)}
