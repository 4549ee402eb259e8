"""Who can run a skill, where it comes from, and which skill a name means."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal

from tss.host.place import Place
from tss.search.names import resolve_one
from tss.skill import Skill
from tss.store.preferences import Preferences

RunBy = Literal["both", "/name", "model", "neither"]

# A listing does not tell which built-ins refuse to be typed. These do, in 2.1.358.
MODEL_ONLY_BUILTINS = frozenset({"keybindings-help"})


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


def run_by(skill: Skill, preferences: Preferences) -> RunBy:
    if model_can_run(skill, listing=preferences.listing):
        return "both" if person_can_run(skill) else "model"
    return "/name" if person_can_run(skill) else "neither"


def labels(skill: Skill, preferences: Preferences) -> list[str]:
    pinned = skill.name in preferences.pins and skill.unlisted != "shadowed"
    found = ["pinned" if pinned else "", skill.unlisted, "denied" if skill.denied else ""]
    return [label for label in found if label]


def labels_in_words(place: Place, skill: Skill, preferences: Preferences) -> str:
    winner = f"shadowed by {place.short(skill.shadowed_by) or 'a built-in'}"
    return ", ".join(winner if word == "shadowed" else word for word in labels(skill, preferences))


def source_in_words(skill: Skill) -> str:
    return f"plugin {skill.plugin}" if skill.plugin else skill.source


def origin(place: Place, skill: Skill) -> str:
    if skill.path:
        return place.short(skill.path)
    return "Claude Code itself" if skill.source == "builtin" else source_in_words(skill)


def as_json(skill: Skill, preferences: Preferences) -> dict[str, object]:
    """The fields of `tss-search --json`, and the labels."""
    return {
        "name": skill.name,
        "description": skill.description,
        "listed": skill.listed,
        "source": skill.source,
        "path": skill.path,
        "plugin": skill.plugin or None,
        "alias": skill.alias or None,
        "command": f"/{skill.name}" if person_can_run(skill) else None,
        "model_invocable": model_can_run(skill, listing=preferences.listing),
        "labels": labels(skill, preferences),
        "shadowed_by": skill.shadowed_by or None,
        "argument_hint": (skill.facts and skill.facts["argument_hint"]) or None,
    }


def aliases_of(skills: Sequence[Skill]) -> dict[str, str]:
    return {skill.alias: skill.name for skill in reversed(skills) if skill.alias}


def named(ref: str, skills: Sequence[Skill]) -> list[Skill]:
    """Every skill of the name that `ref` means, the one that counts first."""
    name = resolve_one(ref, sorted({skill.name for skill in skills}), aliases_of(skills))
    found = [skill for skill in skills if skill.name == name]
    return sorted(found, key=lambda skill: (not skill.offered, skill.unlisted == "shadowed"))
