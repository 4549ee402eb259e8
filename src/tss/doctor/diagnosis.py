"""Running the checks of `tss doctor`, for the whole set-up or for one skill."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tss.agents.catalog import Catalog
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import is_inside
from tss.agents.claude.loader import SYNCED_PREFIX
from tss.agents.claude.project import upwards
from tss.common.errors import TssError
from tss.common.progress import Progress
from tss.common.text import count
from tss.doctor import (
    collisions,
    conflicts,
    duplicates,
    health,
    index_file,
    pins,
    skill_files,
    subagents,
)
from tss.doctor.codes import Finding, finding, from_problem
from tss.doctor.visibility import explain
from tss.place import Place
from tss.stats.summary import basis_in_words, layer_in_words

_CONSEQUENCES = {
    "too-many-files": ("search-broken", "hook-broken"),
    "index-unusable": ("index-not-updated",),
    "disk-full": ("index-not-updated",),
}


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]
    summary: str
    discovery: Discovery
    layer: str = ""  # Which is in force, in words. "" where tss is not installed or does not run.


def diagnose(catalog: Catalog, name: str | None, progress: Progress) -> Diagnosis:
    place = catalog.place
    progress("Running the launcher and the hook", 0, 0)
    about_install = [
        *index_file.index_findings(place),
        *index_file.unwritable_cache(place),
        *conflicts.ignored_settings(place),
        *health.logged_errors(place),
        *health.install_findings(place),
    ]
    try:
        discovery = catalog.refresh(progress).inventory
    except TssError as error:
        code = "index-not-updated" if place.short(place.tools) in str(error) else "too-many-files"
        failure = finding(code, place.index, reason=error, remedy=error.remedy)
        findings = _without_consequences([*about_install, failure])
        return Diagnosis(
            findings, "Checked the install, and could not read the skills.", Discovery()
        )
    assert isinstance(discovery, Discovery)
    carried = catalog.agent.carried(catalog, discovery)
    if carried.installed and carried.problem:
        about_install.append(from_problem(carried.problem))
    about_install = _without_consequences(about_install)
    progress("Checking skills", 0, 0)
    about_skills = [
        *file_findings(discovery),
        *duplicates.near_duplicates(discovery.skills),
        *conflicts.skills_turned_off(place, discovery),
        *skill_files.other_agents_folders(place, discovery.skills),
        *pins.pin_findings(catalog, discovery, carried),
    ]
    if name is None:
        checked = count(sum(not skill.stub for skill in discovery.skills), "skill")
        summary = f"Checked the install and {checked}."
        layer = ""
        if carried.installed and not any(found.code == "hook-broken" for found in about_install):
            layer = f"{layer_in_words(catalog, carried)} {basis_in_words(carried)}"
        return Diagnosis([*about_install, *about_skills], summary, discovery, layer)

    findings, summary = explain(catalog, name, discovery, carried, about_skills)
    errors = [found for found in about_install if found.level == "error"]
    if errors:
        summary += " The install has errors, which affect every skill."
    return Diagnosis([*findings, *errors], summary, discovery)


def _without_consequences(findings: Sequence[Finding]) -> list[Finding]:
    """Leave out what only follows from another finding, since its remedy would mislead."""
    hidden = {code for found in findings for code in _CONSEQUENCES.get(found.code, ())}
    return [found for found in findings if found.code not in hidden]


def file_findings(discovery: Discovery) -> list[Finding]:
    """What Claude Code skips or misreads. `tss check` runs these too, so they read no settings."""
    return [
        *skill_files.in_words(discovery.skipped),
        *skill_files.misplaced_files(discovery),
        *skill_files.misread_files(discovery.skills),
        *skill_files.empty_files(discovery.skills),
        *collisions.name_clashes(discovery.skills),
        *subagents.unloaded_entries(discovery),
    ]


def owners(place: Place, discovery: Discovery) -> Callable[[Finding], str]:
    """Tells whose files a finding is about, or gives "" if the user can mend it in one of them."""
    by_path = {plugin.root: plugin.name for plugin in discovery.plugins}
    for skill in discovery.skills:
        if skill.name.startswith(SYNCED_PREFIX + ":"):
            by_path[skill.path or ""] = "claude.ai"
        elif skill.source in ("plugin", "managed"):
            by_path[skill.path or ""] = skill.plugin or "managed"
    own_folder = os.path.join(place.config, "skills")  # A plugin that lies here is the user's.
    by_path = {p: o for p, o in by_path.items() if o == "claude.ai" or not is_inside(p, own_folder)}

    def owner_of(found: Finding) -> str:
        for file in (*found.files, found.subject):
            owner = next(filter(None, map(by_path.get, upwards(file))), "")
            if not owner:
                break
        return owner

    return owner_of
