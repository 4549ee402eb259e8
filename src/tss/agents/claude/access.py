"""Old names, kept until their last caller has moved."""

from __future__ import annotations

from collections.abc import Sequence

from tss.skill import Skill, accepted_names

__all__ = ["accepted_names"]
model_can_run = Skill.model_can_run
origin = Skill.origin


def person_can_run(skill: Skill) -> bool:
    return skill.person_can_run


def is_twin(skill: Skill) -> bool:
    return skill.is_twin


def source_in_words(skill: Skill) -> str:
    return skill.source_in_words


def aliases_of(skills: Sequence[Skill]) -> dict[str, str]:
    return {skill.alias: skill.name for skill in reversed(skills) if skill.alias}
