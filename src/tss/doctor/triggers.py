"""Trigger phrases that a description quotes, and that another skill wins."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tss.common.text import folded
from tss.context.descriptions import first_sentence
from tss.doctor.codes import Finding, finding
from tss.doctor.collisions import bare_name, refer_to_each_other
from tss.doctor.descriptions import chosen_by_description
from tss.doctor.survey import Survey
from tss.search.corpus import Corpus
from tss.search.rank import rank
from tss.search.sentences import quoted_phrases
from tss.search.terms import terms
from tss.search.weights import Document
from tss.skill import Skill
from tss.store.segment import Segment
from tss.store.segment_writer import build_segment

_NO_QUOTES = dict.fromkeys(map(ord, "\"'“”‘’«»„「」`"), " ")


def lost_triggers(survey: Survey) -> Iterator[Finding]:
    phrases = [_requests_quoted_by(skill) for skill in chosen_by_description(survey.skills)]
    skills = chosen_by_description([*survey.skills, *survey.rivals])
    if len(skills) < 2 or not any(phrases):
        return
    corpus = _corpus_of(skills)
    for row, (skill, own_phrases) in enumerate(zip(skills, phrases)):
        lost: dict[int, list[str]] = defaultdict(list)
        for phrase in own_phrases:
            winner = _winner(corpus, phrase, row)
            if winner == row or refer_to_each_other(skill, skills[winner]):
                continue
            if _is_claimed(phrase, skills[winner]):
                lost[winner].append(f'"{phrase}"')
        for winner, quoted in lost.items():
            yield finding(
                "trigger-lost",
                skill.path or skill.name,
                names=[skill.name],
                name=skill.name,
                phrases=", ".join(quoted),
                winner=skills[winner].name,
                origin=survey.origin(skills[winner]),
            )


def _requests_quoted_by(skill: Skill) -> list[str]:
    """Quoted phrases of several words. One word is a topic, which skills may well share."""
    return [
        phrase
        for phrase in quoted_phrases(skill.description)
        if (" " in phrase or not phrase.isascii())
        and f"`{phrase}`" not in skill.description  # That is code.
    ]


def _is_claimed(phrase: str, winner: Skill) -> bool:
    """Whether the winner is for this request too, and does not only have words in common."""
    if folded(phrase) in map(folded, quoted_phrases(winner.description)):
        return True
    words = terms(phrase)
    if words == terms(bare_name(winner.name)):
        return True
    opening = terms(first_sentence(winner.description))
    if len(words) < 2 or not set(words) <= set(opening):
        return False
    # Two words meet by chance, unless the winner opens with the same verb.
    return len(words) > 2 or words[0] == opening[0]


def _corpus_of(skills: Sequence[Skill]) -> Corpus:
    """Names and descriptions alone, since those are what Claude chooses by.

    Quotation marks are dropped: search lets a quoted phrase win outright, and Claude does not.
    """
    documents = (
        Document(str(row), skill.name, skill.description.translate(_NO_QUOTES), "")
        for row, skill in enumerate(skills)
    )
    segment = Segment.from_bytes(build_segment(documents))
    return Corpus([(segment, range(len(skills)))], len(skills))


def _winner(corpus: Corpus, phrase: str, own_row: int) -> int:
    """The row that ranks first for the phrase, if it has all its words. A rival wins a tie."""
    holders = [set(corpus.holders(term)) for term in terms(phrase)]
    rivals = set.intersection(*holders) - {own_row} if holders else set()
    if not rivals:
        return own_row
    hits = rank(corpus, phrase, operators=False).hits
    best = [row for row, score in hits if score == hits[0][1]]
    return next((row for row in best if row in rivals), own_row)
