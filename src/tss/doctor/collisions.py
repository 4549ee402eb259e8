"""Skills whose names clash or nearly do, and skills that compete for the same requests."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from tss.common.text import count, flatten, folded
from tss.doctor.codes import Finding
from tss.host.access import is_twin, model_can_run, origin, person_can_run
from tss.host.discovery import Discovery
from tss.host.place import Place
from tss.search.groups import near_duplicates
from tss.skill import Skill


def collision_groups(skills: Sequence[Skill]) -> list[tuple[str, list[Skill]]]:
    """Each collision, as its code and the skills in it."""
    # One file reached by two paths is one skill, and a skill that is off competes with nothing.
    present = [s for s in skills if not s.stub and s.unlisted != "off" and not is_twin(s)]
    winners = list({s.name: s for s in reversed(present) if s.unlisted != "shadowed"}.values())
    winners.sort(key=lambda skill: skill.name)
    groups = [("same-name", group) for group in _clashes(present, str)]
    groups += [("same-name-but-case", group) for group in _clashes(winners, folded)]
    for group in _clashes(winners, _slug):
        if len({folded(skill.name) for skill in group}) > 1:
            groups.append(("same-slug", group))
    for group in _clashes((skill for skill in winners if skill.plugin), _bare):
        if len({skill.plugin for skill in group}) > 1:
            groups.append(("shared-bare-name", group))
    return groups


def collision_findings(place: Place, skills: Sequence[Skill]) -> list[Finding]:
    owners = {skill.name: skill for skill in reversed(skills) if skill.unlisted != "off"}
    findings = []
    for code, group in collision_groups(skills):
        name, remedy = group[0].name, "Rename one of them."
        if code == "same-name":
            origins = _join(origin(place, skill) for skill in group)
            message = f"`{name}` has {len(group)} origins: {origins}. {_winner(place, group)}"
            remedy = "Rename or remove one of them, unless the one is meant to replace the other."
        elif code == "same-name-but-case":
            message = (
                f"{_each(place, group)} differ only in case. Each wins under its exact spelling, "
                "and one folder cannot hold both on macOS or Windows."
            )
        elif code == "same-slug":
            message = (
                f"{_each(place, group)} have the same slug, `{_slug(name)}`. "
                "Each wins under its exact spelling, so a slip runs the other."
            )
        else:
            owner = owners.get(_bare(name))
            message = f"{_each(place, group)} share the bare name `{_bare(name)}`. " + (
                f"The winner is the skill of exactly that name, from {origin(place, owner)}."
                if owner
                else "There is no winner: on its own that name is ambiguous."
            )
            remedy = "Write the full plugin:skill name, or disable a plugin that you do not need."
        findings.append(Finding("warning", code, _subject(group), message, remedy))
    return findings


def _winner(place: Place, group: Sequence[Skill]) -> str:
    typed = next(filter(person_can_run, group), None)
    called = next(filter(model_can_run, group), None)
    if typed and called and typed is not called:
        return f"Typing it runs {origin(place, typed)}, while Claude runs {origin(place, called)}."
    return f"The winner is {origin(place, typed or called or group[0])}."


def _slug(name: str) -> str:
    # Only separators go: `c++` and `c#` are different words.
    return re.sub(r"[\s._:-]+", "-", folded(name))


def _bare(name: str) -> str:
    return name.rpartition(":")[2]


def _clashes(skills: Iterable[Skill], key: Callable[[str], str]) -> Iterator[list[Skill]]:
    groups = defaultdict(list)
    for skill in skills:
        groups[key(skill.name)].append(skill)
    return (group for _, group in sorted(groups.items()) if len(group) > 1)


def _join(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def _each(place: Place, group: Sequence[Skill]) -> str:
    return _join(f"`{skill.name}` ({origin(place, skill)})" for skill in group)


def _subject(group: Sequence[Skill]) -> str:
    """The last file: in the host's order, that of a loser."""
    return next((skill.path for skill in reversed(group) if skill.path), group[0].name)


def duplicate_findings(place: Place, skills: Sequence[Skill]) -> list[Finding]:
    """One finding for each family of near-duplicates: ten copies are one problem, not 45."""

    offered = sorted((skill for skill in skills if skill.offered), key=lambda skill: skill.name)
    families: dict[int, set[int]] = {}
    for one, other, _ in near_duplicates([(s.name, s.description) for s in offered]):
        if offered[one].path or offered[other].path:  # Nobody can edit two built-ins.
            family = families.get(one, {one}) | families.get(other, {other})
            families.update(dict.fromkeys(family, family))
    groups = [
        [offered[member] for member in sorted(family)]
        for first, family in sorted(families.items())
        if first == min(family)
    ]
    return [
        Finding(
            "warning",
            "near-duplicate",
            _subject(group),
            f"{_each(place, group)} are described almost alike, and compete for the same requests.",
            "Remove one, or say in each description what sets it apart.",
        )
        for group in groups
    ]


def collision_line(discovery: Discovery) -> str:
    """One line, or "" when no names collide."""
    groups = [group for _, group in collision_groups(discovery.skills)]
    if not groups:
        return ""
    names = list(dict.fromkeys(flatten(group[0].name) for group in groups))
    shown = ", ".join(names[:3] + ["..."] * (len(names) > 3))
    return f"{count(len(groups), 'name collision')} ({shown}): `tss doctor` explains."
