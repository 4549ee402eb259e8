"""Subagent files whose `skills:` entries the host would not preload.

The rules are those of Claude Code 2.1.358, which skips such an entry in silence.
tests/doctor/test_subagents.py holds them to the real CLI.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from tss.agents.claude.access import aliases_of
from tss.agents.claude.subagent_types import preloaded
from tss.doctor.codes import Finding, finding
from tss.doctor.survey import Survey
from tss.search.names import resolve
from tss.skill import Skill

_NOT_PRELOADED = {
    "manual-only": "is manual-only",
    "off": "is switched off",
    "conditional": "has `paths`, and is unknown until a matching file is read",
    "no-description": "has no description",
}


def unloaded_entries(survey: Survey) -> Iterator[Finding]:
    for agent in survey.discovery.agents + survey.discovery.unloaded_agents:
        path = agent.path or agent.name
        for entry in agent.skills:
            names = [skill.name for skill in preloaded(entry, agent.plugin, survey.skills)]
            if not names:
                yield _unresolved(survey, path, entry)
            elif len(names) > 1:
                yield finding(
                    "agent-skill-ambiguous",
                    path,
                    names=names,
                    entry=entry,
                    number=len(names),
                    first=names[0],
                    choices=_either(names),
                )


def _unresolved(survey: Survey, path: str, entry: str) -> Finding:
    meant = _skills_meant(entry, survey.skills)
    if usable := [skill.name for skill in meant if not skill.unlisted]:
        key = "agent-skill-unresolved/spelling"
        return finding(key, path, names=usable, entry=entry, choices=_either(usable))
    for skill in meant:
        if skill.unlisted in _NOT_PRELOADED:
            return finding(
                "agent-skill-unresolved/hidden",
                path,
                names=[skill.name],
                entry=entry,
                name=skill.name,
                reason=_NOT_PRELOADED[skill.unlisted],
                origin=survey.origin(skill),
            )
    return finding("agent-skill-unresolved", path, entry=entry)


def _skills_meant(entry: str, skills: Sequence[Skill]) -> list[Skill]:
    names, aliases = sorted({skill.name for skill in skills}), aliases_of(skills)
    bare = re.split(r"[:./]|__", entry)[-1]  # The prefix may be another plugin's.
    meant = (
        resolve(entry, names, aliases)
        or resolve(bare, names, aliases)
        or get_close_matches(entry[:100], names, n=1, cutoff=0.85)
    )
    return [skill for skill in skills if skill.name in meant]


def _either(names: Sequence[str]) -> str:
    return " or ".join(f"`{name}`" for name in names)
