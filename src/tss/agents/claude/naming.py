"""Which skill gets a name that several want, and what Claude Code (2.1.358) calls the others."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence

from tss.agents.claude.listed_text import as_listed
from tss.skill import Skill


def shadow(skill: Skill, winner_path: str) -> None:
    skill.unlisted = "shadowed"
    skill.shadowed_by = winner_path
    skill.user_invocable = False


def assign_names(skills: Sequence[Skill]) -> None:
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


def scope_added_skills(added: Sequence[Skill], root: str, earlier: Sequence[Skill]) -> None:
    """Rename the skills of an `--add-dir` folder whose name or alias is taken."""
    names, aliases = _holders(earlier)
    real_aliases = {alias: s for alias, s in aliases.items() if alias not in ("", s.name)}
    _rename_taken(added, root, {**aliases, **names}, real_aliases)


def scope_added_commands(added: Sequence[Skill], root: str, earlier: Sequence[Skill]) -> None:
    """Rename the commands of an `--add-dir` folder whose name is an earlier skill's alias."""
    names, aliases = _holders(earlier)
    held = {name: skill for name, skill in aliases.items() if name not in names or skill.alias}
    _rename_taken(added, root, held, {})


def yield_to_plugins(added: Sequence[Skill], of_plugins: Sequence[Skill]) -> None:
    """A plugin wins over an added folder, though it loads later."""
    if added:
        names, aliases = _holders(of_plugins)
        _rename_taken(added, "", {**aliases, **names}, {})


def nested_prefix(skills_folder: str, cwd: str) -> str:
    """`apps/web` for `<cwd>/apps/web/.claude/skills`."""
    below = os.path.dirname(os.path.dirname(skills_folder)).removeprefix(os.path.join(cwd, ""))
    return below.replace(os.sep, "/")


def scope_nested(nested: Mapping[str, list[Skill]], earlier: Sequence[Skill], cwd: str) -> None:
    """Name and describe the skills in each `.claude/skills` below the working folder."""
    taken = {skill.name for skill in earlier}
    counts = Counter(s.name for found in nested.values() for s in found if s.unlisted != "shadowed")
    for path, skills in nested.items():
        folder = nested_prefix(path, cwd)
        for skill in skills:
            _add_scope_note(skill, folder, clashes=skill.name in taken)
            if skill.name in taken or counts[skill.name] > 1:
                _add_prefix(skill, folder)


def _holders(skills: Sequence[Skill]) -> tuple[dict[str, Skill], dict[str, Skill]]:
    """Who holds each name, and each alias, when Claude Code starts."""
    known = [s for s in reversed(skills) if s.unlisted not in ("shadowed", "conditional")]
    aliases = {s.alias if s.plugin else s.facts["name"]: s for s in known if s.facts}
    return {skill.name: skill for skill in known}, aliases


def _rename_taken(
    added: Sequence[Skill], root: str, by_name: Mapping[str, Skill], by_alias: Mapping[str, Skill]
) -> None:
    """A name that is taken gains its folder as a prefix. One that has a prefix already loses."""
    for skill in added:
        alias = skill.facts["name"] if skill.facts else ""
        holder = by_name.get(skill.name) or by_alias.get(alias)
        if not holder or skill.unlisted == "shadowed":
            continue
        if ":" in skill.name:
            shadow(skill, holder.path or "")
        else:
            _add_scope_note(skill, os.path.basename(root), clashes=skill.name in by_name)
            _add_prefix(skill, os.path.basename(root))


def _add_scope_note(skill: Skill, folder: str, *, clashes: bool) -> None:
    if clashes:
        note = (
            f'scoped to {folder}/ — use this instead of the unscoped "{skill.name}" skill'
            f" when the files being changed are under {folder}/"
        )
    else:
        note = f"from {folder}/.claude/skills — applies when working on files under {folder}/"
    tail = ""
    if skill.facts and skill.facts["when_to_use"]:
        tail = " - " + skill.facts["when_to_use"]
    skill.listed = f"{skill.listed.removesuffix(tail)} ({as_listed(note)}){tail}"


def _add_prefix(skill: Skill, folder: str) -> None:
    skill.unscoped = skill.name
    skill.name = f"{folder}:{skill.name}"
    skill.alias = ""
