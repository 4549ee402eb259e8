"""Who can run a skill in a new conversation, and by which names."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from tss.agents.claude.listing import MODEL_ONLY_BUILTINS
from tss.skill import Skill


def person_can_run(skill: Skill) -> bool:
    """Whether `/name`, typed into a new conversation, reaches this very skill."""
    if skill.source == "builtin" and skill.name in MODEL_ONLY_BUILTINS:
        return False
    return (
        skill.user_invocable
        and skill.unlisted not in ("off", "shadowed", "conditional")
        and skill.name.split() == [skill.name]  # The host ends a typed name at the first space.
    )


def model_can_run(skill: Skill, *, listing: bool = True) -> bool:
    """Without a listing there is no Skill tool, and the model can only read a skill's file."""
    if not listing:
        return skill.is_live(listing=False)
    return skill.unlisted in ("", "no-description") and not skill.denied


def is_twin(skill: Skill) -> bool:
    """Whether it is only a second path to the file that shadows it."""
    if not (skill.path and skill.shadowed_by):
        return False
    return os.path.realpath(skill.path) == os.path.realpath(skill.shadowed_by)


def aliases_of(skills: Sequence[Skill]) -> dict[str, str]:
    """Each alias, with the name of the first skill that has it."""
    return {skill.alias: skill.name for skill in reversed(skills) if skill.alias}


def accepted_names(skills: Sequence[Skill]) -> dict[str, str]:
    """Every spelling that the Skill tool accepts, with the name of the skill that it runs."""
    # It takes a skill's frontmatter `name` with no plugin prefix, too.
    bare = {s.facts["name"]: s.name for s in reversed(skills) if s.facts and s.facts["name"]}
    return {**bare, **aliases_of(skills), **{skill.name: skill.name for skill in skills}}


def source_in_words(skill: Skill) -> str:
    if skill.plugin:
        return f"plugin {skill.plugin}"
    return skill.source


def origin(skill: Skill, short: Callable[[str], str]) -> str:
    """The skill's file or, where it has none, its source."""
    if skill.path:
        return short(skill.path)
    if skill.source == "builtin":
        return "Claude Code itself"
    return source_in_words(skill)
