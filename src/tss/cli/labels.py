"""What `tss list` and `tss show` both say about a skill: who can run it, and its labels."""

from __future__ import annotations

from typing import Literal

from tss.agents.catalog import Catalog
from tss.context.answers import row_fields
from tss.skill import Skill

RunBy = Literal["both", "/name", "model", "neither"]


class Labels:
    def __init__(self, catalog: Catalog) -> None:
        self._place = catalog.place
        self._listing = catalog.preferences.listing
        self._marks = catalog.marks

    def run_by(self, skill: Skill) -> RunBy:
        model = skill.model_can_run(listing=self._listing)
        person = skill.person_can_run
        if model and person:
            return "both"
        if model:
            return "model"
        if person:
            return "/name"
        return "neither"

    def of(self, skill: Skill) -> list[str]:
        labels = []
        if skill.name in self._marks.pins and skill.unlisted != "shadowed":
            labels.append("pinned")
        if self._marks.is_muted(skill.name) and skill.unlisted != "shadowed":
            labels.append("muted")
        if skill.unlisted:
            labels.append(skill.unlisted)
        if skill.denied:
            labels.append("denied")
        return labels

    def in_words(self, skill: Skill) -> str:
        labels = self.of(skill)
        if "shadowed" in labels:
            winner = self._place.short(skill.shadowed_by) or "a built-in"
            labels[labels.index("shadowed")] = f"shadowed by {winner}"
        return ", ".join(labels)

    def as_json(self, skill: Skill) -> dict[str, object]:
        """The fields of `tss-search --json`, and the labels."""
        return {
            **row_fields(skill),
            "muted": "muted" in self.of(skill),
            "state": skill.unlisted or ("denied" if skill.denied else "live"),
            "plugin": skill.plugin or None,
            "alias": skill.alias or None,
            "command": f"/{skill.name}" if skill.person_can_run else None,
            "model_invocable": skill.model_can_run(listing=self._listing),
            "labels": self.of(skill),
            "shadowed_by": skill.shadowed_by or None,
            "argument_hint": (skill.facts and skill.facts["argument_hint"]) or None,
        }
