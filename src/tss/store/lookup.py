"""Which skills a typed name or glob means, the hidden and the shadowed included."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase

from tss.agents.claude.access import aliases_of
from tss.common.text import folded
from tss.search.names import resolve_one
from tss.skill import Skill


def named(ref: str, skills: Sequence[Skill]) -> list[Skill]:
    """Every skill of the name that `ref` means, the one that counts first."""
    name = resolve_one(ref, sorted({skill.name for skill in skills}), aliases_of(skills))
    found = [skill for skill in skills if skill.name == name]
    return sorted(found, key=lambda skill: (not skill.offered, skill.unlisted == "shadowed"))


def is_glob(ref: str) -> bool:
    return any(character in ref for character in "*?[")


def matching_glob(glob: str, names: Sequence[str]) -> list[str]:
    """As with a typed name, letter case, a leading `/` and a missing plugin do not matter."""
    pattern = folded(glob.strip().lstrip("/"))
    return [
        name
        for name in names
        if fnmatchcase(folded(name), pattern)
        or fnmatchcase(folded(name.rpartition(":")[2]), pattern)
    ]
