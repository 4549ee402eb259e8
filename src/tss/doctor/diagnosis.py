"""Every check of `tss doctor`, joined: for the whole setup, or for one skill."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tss.common.errors import TssError
from tss.common.progress import Progress
from tss.common.text import count, flatten
from tss.doctor.codes import Finding
from tss.doctor.collisions import collision_findings, duplicate_findings
from tss.doctor.health import install_findings
from tss.doctor.skill_files import skill_findings
from tss.doctor.subagents import subagent_findings
from tss.doctor.visibility import obstacles, out_of_reach
from tss.host import access
from tss.host.discovery import Discovery, discover
from tss.host.place import Place
from tss.search.names import resolve
from tss.skill import Skill
from tss.stats.cost import costs, in_force
from tss.store import preferences, refresh
from tss.store.lookup import named


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]  # Errors first.
    summary: str


def diagnose(place: Place, name: str | None, progress: Progress) -> Diagnosis:
    progress("Running the launcher and the hook", 0, 0)
    install = install_findings(place)  # First, since loading the catalogue repairs the index.
    try:
        discovery = refresh.load(place, progress=progress).discovery
    except TssError:  # An unusable index is among the findings, and the files can do without it.
        discovery = discover(place)
    progress("Checking skills", 0, 0)
    skills = discovery.skills
    about_skills = [
        *skill_findings(place, discovery),
        *collision_findings(place, skills),
        *duplicate_findings(place, skills),
        *subagent_findings(place, skills),
        *_pin_findings(place, skills),
    ]
    if name is not None:
        errors = [finding for finding in install if finding.level == "error"]
        findings, summary = _one_skill(place, name, discovery, about_skills)
        if errors:
            summary += " The install has errors, which affect every skill."
        return Diagnosis(_in_order([*findings, *errors]), summary)
    checked = count(sum(not skill.stub for skill in skills), "skill")
    return Diagnosis(_in_order([*install, *about_skills]), f"Checked the install and {checked}.")


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: finding.level != "error")


def _pin_findings(place: Place, skills: Sequence[Skill]) -> Iterable[Finding]:
    """A pin that matches nothing here may be another project's skill, so that is no finding."""
    known, offered = {s.name for s in skills}, {s.name for s in skills if s.offered}
    for pin in preferences.load_or_default(place).pins:
        if pin in known and pin not in offered:
            message = f"`{pin}` is pinned, but Claude may not be shown it."
            remedy = f"`tss doctor {pin}` says why, and `tss unpin {pin}` removes the pin."
            yield Finding("warning", "pin-hidden", place.preferences, message, remedy)


def _one_skill(
    place: Place, ref: str, discovery: Discovery, findings: Sequence[Finding]
) -> tuple[list[Finding], str]:
    try:
        skill, *namesakes = named(ref, discovery.skills)
    except TssError as error:
        names = sorted({skill.name for skill in discovery.skills})
        if resolve(ref, names, access.aliases_of(discovery.skills)):
            raise  # Ambiguous.
        return _missing_skill(place, ref, findings, error)

    paths = {each.path for each in (skill, *namesakes)}
    found = obstacles(place, skill, preferences.load_or_default(place))
    name = flatten(skill.name)
    if skill.stub:
        summary = f"`{name}` is the stub skill, through which Claude searches with no shell."
    elif found:
        typed = f"You can still type /{name}." if access.person_can_run(skill) else ""
        summary = f"Claude is not offered `{name}`. {typed}".rstrip()
    else:
        summary = f"Claude can see `{name}`. {_how_it_is_seen(place, skill, discovery)}"
    related = [f for f in findings if f.subject in paths or f"`{skill.name}`" in f.message]
    told = {(finding.code, finding.subject) for finding in related}
    return [f for f in found if (f.code, f.subject) not in told] + related, summary


def _how_it_is_seen(place: Place, skill: Skill, discovery: Discovery) -> str:
    installed, chosen = in_force(place)
    if installed:
        where = "Its name is in the listing, and" if chosen.listing else "There is no listing, but"
        text = f"{where} search finds its description."
        if skill.name in chosen.pins:
            return f"{text} It is pinned."
        return (
            f"{text} If it never fires, put the words that people ask with in its description, "
            f"or run `tss pin {flatten(skill.name)}`."
        )
    bare = [
        c.window.label for c in costs(place, discovery, chosen) if skill.name in c.stock.dropped
    ]
    if bare:
        return (
            f"But on a {' or '.join(bare)} window the listing is over its budget, and has only the "
            "name. `tss install` lets Claude find the description."
        )
    return "It is in the listing."


def _missing_skill(
    place: Place, ref: str, findings: Sequence[Finding], miss: TssError
) -> tuple[list[Finding], str]:
    """The host has no such skill, so look for a file or a plugin that was meant to be it."""
    wanted = ref.strip().lstrip("/@")
    prefix, bare = re.split("[:.]|__", wanted)[0], re.split("[:./]|__", wanted)[-1]
    words = {wanted.casefold(), bare.casefold()} - {""}

    def concerns(finding: Finding) -> bool:
        if finding.code == "plugin-not-loaded":
            return os.path.basename(finding.subject).partition("@")[0] == prefix
        if finding.code in ("category-folder", "other-agents-folder"):
            inside = os.path.join(finding.subject, bare, "SKILL.md")
            return f"`{bare}`" in finding.message or os.path.isfile(inside)
        folder, file = os.path.split(finding.subject.casefold())
        is_skill_file = file.startswith(("skill.", "skills."))
        own = os.path.basename(folder) if is_skill_file else os.path.splitext(file)[0]
        return own in words or file in words

    causes = [*filter(concerns, findings), *out_of_reach(place, bare)]
    remedy = "See the finding that follows." if causes else f"{miss.remedy} See `tss list`."
    message = "Claude Code loads no skill of this name in this folder."
    unknown = Finding("error", "unknown-skill", ref, message, remedy)
    return [unknown, *causes], f"Claude cannot see `{flatten(ref)}`."
