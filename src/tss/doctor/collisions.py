"""Skills whose names clash in Claude Code, or nearly do."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from tss.common.text import count, flatten, folded
from tss.doctor.codes import Finding, about_group
from tss.doctor.triggers import bare_name
from tss.inventory import Inventory
from tss.skill import Skill


def _clashes(skills: Sequence[Skill]) -> Iterator[tuple[str, list[Skill]]]:
    """Each clash of names, as its code and the skills in it."""
    # One file reached by two paths is one skill, and a skill that is off competes with nothing.
    files = {s.stamp or id(s): s for s in reversed(skills) if not s.stub and s.unlisted != "off"}
    present = [skill for skill in skills if files.get(skill.stamp or id(skill)) is skill]
    winners = list({s.name: s for s in reversed(present) if s.unlisted != "shadowed"}.values())
    winners.sort(key=lambda skill: skill.name)
    for group in _sharing(present, str):
        yield "same-name", group
    for group in _sharing(winners, folded):
        yield "same-name-but-case", group
    for group in _sharing(winners, _slug):
        if len({folded(skill.name) for skill in group}) > 1:
            yield "same-slug", group
    for group in _sharing((skill for skill in winners if skill.plugin), bare_name):
        if len({skill.plugin for skill in group}) > 1:
            yield "shared-bare-name", group


def _sharing(skills: Iterable[Skill], key: Callable[[str], str]) -> list[list[Skill]]:
    """The groups of two or more skills whose names have the same key."""
    groups = defaultdict(list)
    for skill in skills:
        groups[key(skill.name)].append(skill)
    return [group for _, group in sorted(groups.items()) if len(group) > 1]


def _slug(name: str) -> str:
    # Only separators go: `c++` and `c#` are different words.
    return re.sub(r"[\s._:-]+", "-", folded(name))


def name_clashes(skills: Sequence[Skill]) -> Iterator[Finding]:
    for code, group in _clashes(skills):
        first = group[0]
        winner = next((skill for skill in group if not skill.unlisted), first).origin(str)
        details = {"winner": winner, "slug": _slug(first.name), "bare": bare_name(first.name)}
        yield about_group(code, group, **details)


def collision_line(inventory: Inventory) -> str:
    """One line for install's summary, or "" when no names collide."""
    groups = [group for _, group in _clashes(inventory.skills)]
    if not groups:
        return ""
    names = list(dict.fromkeys(flatten(group[0].name) for group in groups))
    if len(names) > 3:
        names[3:] = ["..."]
    return f"{count(len(groups), 'name collision')} ({', '.join(names)}): `tss doctor` explains."
