"""`tss doctor NAME`: why the model can or cannot see one skill, and where it is."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from tss.agents.catalog import Catalog
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import entries
from tss.agents.claude.dormant import dormant_skills
from tss.agents.claude.plugins import IN_SKILLS_FOLDER
from tss.agents.claude.project import project_files_named
from tss.agents.claude.restrictions import skill_rules, skill_tool_rules
from tss.agents.claude.settings import Layer, deciding_layer, effective, merged
from tss.agents.reports import Carried
from tss.common.errors import TssError
from tss.common.text import flatten
from tss.doctor.codes import Finding, about, finding
from tss.inventory import Inventory
from tss.place import Place
from tss.search.names import aliases_of, named, resolve
from tss.skill import Skill

# How far `tss doctor NAME` looks below the working folder.
MAX_SEARCHED_FOLDERS = 5000
_UNSEARCHED = ("node_modules", "__pycache__", "venv", "target")
# Where a skill of each dormant state is. The other states are those of skills that were found.
_WHEREABOUTS = {
    "plugin-disabled": "in a plugin that is not enabled here",
    "not-installed": "in a marketplace's plugin that is not installed",
    "trashed": "in the trash, where account sync has moved it",
    "put-away": "in a folder of skills that were put away",
    "other-folder": "in another agent's folder",
    "category-folder": "in a category folder, which is one level too deep",
}


def explain(
    catalog: Catalog, ref: str, inventory: Inventory, carried: Carried, findings: Sequence[Finding]
) -> tuple[list[Finding], str]:
    """What bears on the skill that `ref` names, those of `findings` included, and a summary."""
    try:
        skill, *namesakes = named(ref, inventory.skills)
    except TssError as miss:
        if _meant(ref, inventory.skills):
            raise  # The name is ambiguous.
        causes = _why_missing(catalog.place, ref, inventory, findings)
        hint = "See the finding that follows." if causes else f"{miss.remedy} See `tss list`."
        unknown = finding("unknown-skill", ref, hint=hint)
        return [unknown, *causes], f"The model cannot see `{flatten(ref)}`."

    own = obstacles(catalog, inventory, skill)
    name = flatten(skill.name)
    if skill.stub:
        summary = f"`{name}` is the stub skill, through which the model searches with no shell."
    elif own or not skill.offered:
        summary = f"The model is not offered `{name}`."
        if own and skill.person_can_run:
            summary += f" You can still type /{name}."
    elif catalog.marks.is_muted(skill.name):
        own = [about("muted", skill)]
        summary = f"The model is not offered `{name}`, but a search finds it."
    else:
        summary = f"The model can see `{name}`. {_how_it_is_seen(skill, carried)}"
    paths = {each.path for each in (skill, *namesakes)}
    related = [found for found in findings if found.subject in paths or skill.name in found.names]
    told = {(found.code, found.subject) for found in related}
    return [found for found in own if (found.code, found.subject) not in told] + related, summary


def _meant(ref: str, skills: Sequence[Skill]) -> list[Skill]:
    names = resolve(ref, sorted({skill.name for skill in skills}), aliases_of(skills))
    return [skill for skill in skills if skill.name in names]


def _how_it_is_seen(skill: Skill, carried: Carried) -> str:
    if not carried.installed:
        if bare := [cost.window for cost in carried.costs if skill.name in cost.stock_dropped]:
            return (
                f"But on a {' or '.join(bare)} window the listing is over its budget, and has only "
                "the name. `tss install` lets the model find the description."
            )
        return "It is in the listing."
    state = "is listed by name, and a search finds its description"
    if skill.name in carried.planned.described:
        state = "is described in the listing"
    return (
        f"It {carried.planned.gave_way.get(skill.name, state)}. If it never fires, put the words "
        f"that people ask with in its description, or run `tss pin {flatten(skill.name)}`."
    )


def obstacles(catalog: Catalog, inventory: Inventory, skill: Skill) -> list[Finding]:
    """What keeps a skill that Claude Code has found from being offered. Usually it is meant."""
    if not isinstance(inventory, Discovery):
        return []
    place, preferences = catalog.place, catalog.preferences
    layers = inventory.layers
    found = []
    if skill.unlisted == "manual-only" and skill.facts and skill.facts["manual_only"]:
        found.append(about("manual-only", skill))
    elif skill.unlisted in ("manual-only", "off"):
        setting, layer = _hiding_setting(layers, skill)
        path = layer.path if layer else place.settings
        key = "switched-off" if skill.unlisted == "off" else "manual-only/setting"
        found.append(finding(key, path, setting=setting, file=place.short(path)))
    elif skill.unlisted == "shadowed":
        key = "shadowed/same-file" if skill.is_twin else "shadowed"
        found.append(about(key, skill, winner=place.short(skill.shadowed_by) or "A built-in"))
    elif skill.unlisted:
        found.append(about(skill.unlisted, skill, effect="leaves it out of its listing"))
    if skill.denied:
        rules = skill_rules(layers, "deny", skill)
        rules += skill_tool_rules(layers, own_deny_rule=not preferences.listing)
        for rule in rules:
            path = rule.layer.path
            found.append(finding("denied", path, rule=rule.text, file=place.short(path)))
        if not rules:
            found.append(about("denied/no-rule", skill))
    if skill.offered and not skill.path and not preferences.listing:
        found.append(about("needs-listing", skill))
    return found


def _hiding_setting(layers: Sequence[Layer], skill: Skill) -> tuple[str, Layer | None]:
    if merged(layers, "skillOverrides").get(skill.name) in ("off", "user-invocable-only"):
        return "skillOverrides", deciding_layer(layers, "skillOverrides", skill.name)
    if not skill.path:
        return "disableBundledSkills", effective(layers, "disableBundledSkills")[1]
    # Its folder is a plugin too, and goes off with it.
    for key, is_on in merged(layers, "enabledPlugins").items():
        if key.endswith(f"@{IN_SKILLS_FOLDER}") and not is_on:
            return "enabledPlugins", deciding_layer(layers, "enabledPlugins", key)
    return "enabledPlugins", None


def _why_missing(
    place: Place, ref: str, inventory: Inventory, findings: Sequence[Finding]
) -> list[Finding]:
    """No such skill loads, so look for a file or a plugin that was meant to be it."""
    wanted = ref.strip().lstrip("/@")
    prefix, bare = re.split("[:.]|__", wanted)[0], re.split("[:./]|__", wanted)[-1]
    spellings = {wanted.casefold(), bare.casefold()}

    def is_cause(found: Finding) -> bool:
        if found.code == "plugin-not-loaded":
            return os.path.basename(found.subject).partition("@")[0] == prefix
        return any(name.casefold() in spellings for name in found.names)

    causes = list(filter(is_cause, findings))
    if isinstance(inventory, Discovery):
        told = {file for found in causes for file in found.files}
        dormant = [s for s in dormant_skills(place, inventory) if s.state in _WHEREABOUTS]
        meant = _meant(ref, dormant) or _meant(bare, dormant)
        causes += [_dormant(skill) for skill in meant if skill.path not in told]
        causes += _below_here(place, bare)
    return causes


def _dormant(skill: Skill) -> Finding:
    code = "plugin-disabled" if skill.state == "plugin-disabled" else "dormant"
    how = f"Run `{skill.how}`." if skill.how else "A deny rule or a policy forbids it here."
    return about(code, skill, where=_WHEREABOUTS[skill.state], how=how)


def _below_here(place: Place, name: str) -> Iterator[Finding]:
    folders = [place.cwd]
    for folder in folders:
        if folder != place.cwd:
            for path in project_files_named(folder, name):
                yield finding("other-folder", path, folder=place.short(folder))
        for entry in entries(folder) if len(folders) < MAX_SEARCHED_FOLDERS else []:
            is_searched = entry.name[0] != "." and entry.name not in _UNSEARCHED
            if is_searched and entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
