"""What settings and name clashes do to the skills that were found."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from tss.host.loader import shadow
from tss.host.settings import Layer, effective, merged
from tss.skill import Skill

# `disableBundledSkills` leaves this one, which comes from a built-in plugin (2.1.358).
_NOT_BUNDLED = ("plugin-authoring",)
_ALSO_COMMANDS = ("init", "security-review")  # It hides these from the model alone.


def policy(layers: Sequence[Layer], key: str) -> object:
    """A setting that counts only when an administrator sets it."""
    return effective([layer for layer in layers if layer.scope == "managed"], key)[0]


def builtin_skills(builtins: Mapping[str, str], layers: Sequence[Layer]) -> list[Skill]:
    skills = [Skill(name, "builtin", text, text) for name, text in builtins.items()]
    if effective(layers, "disableBundledSkills")[0] is True:
        for skill in skills:
            if skill.name in _ALSO_COMMANDS:
                skill.unlisted = "manual-only"
            elif skill.name not in _NOT_BUNDLED:
                skill.unlisted, skill.user_invocable = "off", False
    return skills


def apply_overrides(skills: Sequence[Skill], layers: Sequence[Layer]) -> None:
    overrides = merged(layers, "skillOverrides")
    for skill in skills if overrides else ():
        override = overrides.get(skill.name) or overrides.get(skill.unscoped or skill.name)
        if skill.source == "plugin":
            continue
        if override == "name-only":
            skill.listed = ""
        elif skill.unlisted in ("shadowed", "off"):
            continue
        elif override == "off":
            skill.unlisted, skill.user_invocable = "off", False
        elif override == "user-invocable-only":
            skill.unlisted = "manual-only"


def settle_names(skills: Sequence[Skill]) -> None:
    """Give each name to one skill. `skills` come in order of precedence.

    The listing and the `/` menu are settled apart: a manual-only skill keeps `/name`, and still
    lets the model have the next skill of that name.
    """
    typed: dict[str, Skill] = {}
    listed: dict[str, Skill] = {}
    for skill in skills:
        is_gone = skill.unlisted == "off" and skill.source == "builtin"
        if is_gone or skill.unlisted in ("shadowed", "conditional"):
            continue
        first = typed.setdefault(skill.name, skill)
        winner = listed.get(skill.name, first if skill.unlisted else skill)
        if winner is not skill:
            shadow(skill, winner.path or "")
        elif not skill.unlisted:
            listed[skill.name] = skill
            skill.user_invocable = skill.user_invocable and first is skill
    taken = set(typed)
    for skill in skills:
        if skill.alias in taken or skill.unlisted == "shadowed":
            skill.alias = ""
        elif skill.alias and skill.unlisted != "conditional":
            taken.add(skill.alias)


def _denier(rule: object) -> Callable[[Skill], bool] | None:
    """The test that a `Skill(...)` deny rule stands for, in the spellings 2.1.358 honours."""
    if not (isinstance(rule, str) and rule.startswith("Skill(") and rule.endswith(")")):
        return None
    pattern = re.sub(r"\\([()\\])", r"\1", rule[len("Skill(") : -1])
    if pattern in ("", "*"):  # The first does nothing. The second removes the tool as a whole.
        return None
    by_parameter = pattern.startswith("skill:") and pattern != "skill:"
    pattern = (pattern[len("skill:") :].strip() if by_parameter else pattern).removeprefix("/")
    if by_parameter:
        pieces = pattern.split("*")
    else:
        pieces = [pattern[:-2], ""] if pattern.endswith((":*", " *")) else [pattern]

    def denies(skill: Skill) -> bool:
        names = (skill.name, skill.unscoped, skill.alias, skill.bare_alias)
        return any(name and _matches(name, pieces) for name in names)

    return denies


def _matches(name: str, pieces: Sequence[str]) -> bool:
    """Whether `name` is `pieces` with anything between them."""
    if len(pieces) == 1:
        return name == pieces[0]
    if not name.startswith(pieces[0]):
        return False
    rest = name[len(pieces[0]) :]
    for piece in pieces[1:-1]:
        if piece not in rest:
            return False
        rest = rest[rest.index(piece) + len(piece) :]
    return rest.endswith(pieces[-1])


def apply_deny_rules(skills: Sequence[Skill], layers: Sequence[Layer]) -> None:
    if policy(layers, "allowManagedPermissionRulesOnly") is True:
        layers = [layer for layer in layers if layer.scope == "managed"]
    rules = [
        rule for layer in layers for rule in layer.values.get("permissions", {}).get("deny", ())
    ]
    for denies in filter(None, map(_denier, rules)):
        for skill in skills:
            skill.denied = skill.denied or denies(skill)
