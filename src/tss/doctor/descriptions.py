"""Descriptions that will not make their skill fire. docs/check.md has each check's record."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tss.agents.claude.budget import STOCK_CAP
from tss.common.text import folded, shorten, units
from tss.context.descriptions import first_sentence
from tss.doctor.codes import Finding, finding
from tss.doctor.collisions import bare_name
from tss.doctor.survey import Survey
from tss.search.terms import terms
from tss.skill import Skill

# Words that fit any skill. A text with no other word cannot tell Claude when to use this one.
_FILLER = frozenset(
    terms("""
    able actually advanced agent ai always amazing anything applicable appropriate ask assist
    assistance assistant automatically available awesome basic best better brief call capability
    careful case claude code common complete comprehensive content context cool critical custom
    data deal default describe description detail different document done easy essential every
    everyday everything example expert file first follow functionality general generic get give go
    good great guidance guide handle handy help helper helpful important information instruction
    invoke item job kind like little lot make manage mandatory many matter misc miscellaneous much
    multiple necessary need new nice note one operation perform personal placeholder please
    powerful practice proactively process project provide purpose quick read really related
    relevant replace request require resource run set simple situation skill something sort start
    stuff suite support task thing time tool toolkit trigger type use useful user utility variety
    various want warning way well whatever whenever work workflow
    """)
)
_PLACEHOLDER = re.compile(r"\W*(TODO:|TBD\b|FIXME:|(?i:todo\W*$|lorem ipsum))")


def _says_nothing(text: str) -> bool:
    return bool(_PLACEHOLDER.match(text)) or _FILLER.issuperset(terms(text))


def _only_repeats_name(skill: Skill) -> bool:
    """`Skill Tester`, for `skill-tester`: a title where the description belongs."""
    return folded(skill.description).replace(" ", "-") == folded(bare_name(skill.name))


def chosen_by_description(skills: Sequence[Skill]) -> list[Skill]:
    """The skills that Claude picks by a description. One that is only ever typed needs none."""
    return [
        skill
        for skill in skills
        if skill.unlisted in ("", "conditional") and skill.facts and skill.facts["described"]
        if not skill.stub
    ]


def weak_descriptions(survey: Survey) -> Iterator[Finding]:
    for skill in chosen_by_description(survey.skills):
        opening = first_sentence(skill.description)
        is_opening_vague = _says_nothing(opening)
        if is_opening_vague and _says_nothing(skill.description):
            yield _about("vague-description", skill, text=shorten(skill.description, 80))
        elif _only_repeats_name(skill):
            yield _about("vague-description/name", skill, text=shorten(skill.description, 80))
        elif is_opening_vague:
            yield _about("vague-first-sentence", skill, text=shorten(opening, 80))


def cut_descriptions(survey: Survey) -> Iterator[Finding]:
    for skill in chosen_by_description(survey.skills):
        if units(skill.listed) > STOCK_CAP:
            yield _about("description-cut", skill, length=units(skill.listed), limit=STOCK_CAP)


def _about(key: str, skill: Skill, **details: object) -> Finding:
    subject = skill.path or skill.name
    return finding(key, subject, names=[skill.name], files=(), name=skill.name, **details)
