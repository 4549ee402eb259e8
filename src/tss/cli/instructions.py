"""`tss-search --show NAME`: a skill's instructions, for a model that has no Skill tool.

The command needs no approval, so it refuses whatever the Skill tool would be stopped from doing.
"""

from __future__ import annotations

import os

from tss import frontmatter
from tss.agents.claude import restrictions
from tss.agents.claude.discovery import why_skills_are_off
from tss.agents.claude.disk import Disk
from tss.agents.claude.project import leaves_project
from tss.agents.claude.settings import read_layers
from tss.agents.claude.skill_locations import Locations
from tss.common.errors import TssError
from tss.common.text import inert, printable, units
from tss.place import Place
from tss.skill import Skill
from tss.store import preferences

# The Bash tool turns output of over 30,000 UTF-16 units into a file and a short preview.
_MAX_UNITS = 29_000
_LONG_LINE_UNITS = 2000


def require_skills_on(place: Place) -> None:
    """Say why there is nothing to show, where the user has turned the Skill tool off."""
    own_deny_rule = not preferences.load_or_default(place).listing
    if reason := why_skills_are_off(Locations(place, Disk()), [], own_deny_rule=own_deny_rule):
        raise TssError(
            f"Skills are turned off here: {inert(reason)}.", remedy="Go on without a skill."
        )


def require_permitted(place: Place, skill: Skill) -> None:
    """Refuse a live skill that the user wants to be asked about, or that a link leads away from."""
    if skill.path:  # A rule can name a skill by its frontmatter, which the cache does not hold.
        skill.facts = frontmatter.read_facts(skill.path)
        if skill.source == "project":
            skill.unscoped = os.path.basename(os.path.dirname(skill.path))
    layers = read_layers(place)
    name = inert(skill.name)
    remedy = f'Invoke it with Skill(skill="{name}"), or ask the user to type /{name}.'
    asking = restrictions.skill_tool_rules(layers, "ask")
    for rule in asking + restrictions.skill_rules(layers, "ask", skill):
        where = inert(f"`{rule.text}` in {place.short(rule.layer.path)}")
        raise TssError(f"{name} is not shown: {where} asks for approval first.", remedy=remedy)
    if skill.source != "project":
        return
    if skill.path is None:
        raise TssError(
            f"{name} is not shown: it is a link to a file that may be private.",
            remedy="Tell the user. `tss doctor` names the link.",
        )
    if leaves_project(skill.path, place.home):
        raise TssError(
            f"{name} is not shown: it is a link to a file outside the project.", remedy=remedy
        )


def instructions(skill: Skill) -> str:
    return frontmatter.read_body(skill.path, skill.name).strip()


def as_text(skill: Skill, *, listing: bool) -> str:
    name = inert(skill.name)
    if skill.path is None:
        what = "is listed by Claude Code"
        if skill.source == "builtin":
            what = "is built into Claude Code"
        route = f"The user can type /{name}."
        if listing:
            route = f'Invoke it with Skill(skill="{name}").'
        return f"{name} {what} and has no file to show. {route}"
    head = f"Skill: {name}\nBase folder: {_one_line(frontmatter.base_folder(skill.path))}\n\n"
    body = instructions(skill)
    if not body:
        note = "This skill has no instructions: the body of its file is empty. Its description:"
        return f"{head}{note} {inert(skill.description)[:2000]}"

    for variable, folder in frontmatter.placeholders(skill.path, skill.plugin_root).items():
        body = body.replace(variable, _one_line(folder))
    lines = printable(body).split("\n")
    room = _MAX_UNITS - len(head) - len(skill.path)
    for number, line in enumerate(lines):
        if units(line) >= room:
            # A very long line is shown in part, or a file of one line would show nothing.
            cut = line[: room // 2] if units(line) >= _LONG_LINE_UNITS else ""
            rest = _where_to_read_on(skill.path, lines_left=len(lines) - number)
            return head + "\n".join([*lines[:number], cut, rest])
        room -= units(line) + 1
    return head + "\n".join(lines)


def _one_line(path: str) -> str:
    return printable(path).replace("\n", " ")  # Runs of spaces are part of a path.


def _where_to_read_on(path: str, lines_left: int) -> str:
    if frontmatter.is_inline(path):
        where = "under `commands`"
    else:
        where = f"from line {max(frontmatter.count_lines(path) - lines_left, 0) + 1}"
    return f"The instructions go on. Read the rest in {_one_line(path)}, {where}."
