"""Which of the discovered skills a typed name means, the hidden and the shadowed included."""

from __future__ import annotations

from collections.abc import Sequence

from tss.host.access import aliases_of
from tss.search.names import resolve_one
from tss.skill import Skill


def named(ref: str, skills: Sequence[Skill]) -> list[Skill]:
    """Every skill of the name that `ref` means, the one that counts first."""
    name = resolve_one(ref, sorted({skill.name for skill in skills}), aliases_of(skills))
    found = [skill for skill in skills if skill.name == name]
    return sorted(found, key=lambda skill: (not skill.offered, skill.unlisted == "shadowed"))
