"""Subagent files whose `skills:` entries the host would not preload.

The rules are those of Claude Code 2.1.358, which skips such an entry in silence.
tests/doctor/test_subagents.py holds them to the real CLI.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.subagent_types import preloaded
from tss.doctor.codes import Finding, finding
from tss.search.names import aliases_of, resolve
from tss.skill import Skill


def unloaded_entries(discovery: Discovery) -> Iterator[Finding]:
    for agent in discovery.agents:
        path = agent.path or agent.name
        for entry in agent.skills:
            names = [skill.name for skill in preloaded(entry, agent.plugin, discovery.skills)]
            if not names:
                yield _unresolved(path, entry, _skills_meant(entry, discovery.skills))
            elif len(names) > 1:
                key, choices = "agent-skill-ambiguous", _either(names)
                yield finding(key, path, names=names, entry=entry, first=names[0], choices=choices)


def _unresolved(path: str, entry: str, meant: Sequence[Skill]) -> Finding:
    code = "agent-skill-unresolved"
    if usable := [skill.name for skill in meant if not skill.unlisted]:
        return finding(f"{code}/spelling", path, names=usable, entry=entry, choices=_either(usable))
    if meant:
        name = meant[0].name
        return finding(f"{code}/hidden", path, names=[name], entry=entry, name=name)
    return finding(code, path, entry=entry)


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
