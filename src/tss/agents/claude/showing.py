"""`tss-search --show` needs no approval, so it refuses whatever would stop the Skill tool."""

from __future__ import annotations

from tss import frontmatter
from tss.agents.claude import restrictions
from tss.agents.claude.project import leaves_project
from tss.agents.claude.settings import Layer, read_layers
from tss.common.errors import TssError
from tss.common.text import inert
from tss.place import Place
from tss.skill import Skill


def require_permitted(place: Place, skill: Skill, ask_rules: list[str]) -> None:
    """Refuse a live skill that the user wants to be asked about, or that a link leads away from."""
    if skill.path:  # A rule can name a skill by its frontmatter, which the cache does not hold.
        skill.facts = frontmatter.read_facts(skill.path)
    told = Layer("local", "this run's settings", {"permissions": {"ask": ask_rules}})
    layers = [*read_layers(place), told]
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
