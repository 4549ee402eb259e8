"""What `tss list` and `tss show` both say about a skill: who can run it, and its labels."""

from __future__ import annotations

from typing import Literal

from tss.host.access import model_can_run, person_can_run
from tss.host.place import Place
from tss.skill import Skill
from tss.store.preferences import Preferences

RunBy = Literal["both", "/name", "model", "neither"]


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
