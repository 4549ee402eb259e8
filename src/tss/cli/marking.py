"""What pin, unpin, mute and unmute share: the agents they apply to, and what a name means."""

import os
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from tss.agents.registry import AGENT_NAMES, DEFAULT_AGENT, agent_named
from tss.agents.reports import Carried
from tss.cli import loading
from tss.cli.console import warn
from tss.common.errors import TssError
from tss.common.text import folded
from tss.search.names import aliases_of, resolve, resolve_one
from tss.skill import Skill
from tss.store import marks
from tss.store.marks import Glob, Kind, Marks, is_glob

WHO = {"user": "you", "project": "project"}


class Target:
    """An agent that pins and mutes apply to. Each has preferences of its own."""

    def __init__(self, agent: str) -> None:
        self.catalog, self.inventory = loading.skills_here(agent)
        self.place, self.skills = self.catalog.place, self.inventory.skills
        self.marks()  # Stop before the first write if the preferences are damaged.

    def marks(self) -> Marks:
        self.catalog.read_marks_again()
        return self.catalog.marks

    def carried(self) -> Carried:
        self.catalog.read_marks_again()
        return self.catalog.agent.carried(self.catalog, self.inventory)

    def live_skills(self) -> list[Skill]:
        listing = self.catalog.preferences.listing
        return [skill for skill in self.skills if skill.is_live(listing=listing)]

    def file(self, kind: Kind, *, project: bool) -> str:
        """Where a new pin or mute goes."""
        if project:
            return marks.project_file_to_write(self.place, kind)
        return self.place.preferences


def targets() -> list[Target]:
    """Every agent for which tss has stored anything, or else Claude Code."""
    places = {name: agent_named(name).place() for name in AGENT_NAMES}
    in_use = [n for n, p in places.items() if any(map(os.path.exists, (p.preferences, p.index)))]
    return list(map(Target, in_use or [DEFAULT_AGENT]))


def skills_of(agents: Sequence[Target]) -> list[Skill]:
    return [skill for agent in agents for skill in agent.skills]


def unreadable(agents: Sequence[Target], kind: Kind) -> list[TssError]:
    """What is wrong with the project's files, which all agents share."""
    errors = agents[0].marks().unreadable
    return [error for path, error in errors.items() if path.endswith(marks.PROJECT_FILES[kind])]


def warn_of_unreadable(agents: Sequence[Target], kind: Kind) -> None:
    for error in unreadable(agents, kind):
        warn(f"{error} {error.remedy}")


def names_meant(
    ref: str, names: Collection[str], skills: Sequence[Skill], preferred: Collection[str] = ()
) -> list[str]:
    """The one name that `ref` means, or all that it matches as a glob. Never none.

    An ambiguous name is settled if only one of its candidates is `preferred`.
    """
    is_pattern = is_glob(ref) and all(skill.name != ref for skill in skills)
    if ref in names and not is_pattern:
        return [ref]
    ordered = sorted(names)
    if is_pattern:
        glob = Glob(ref)
        if found := [name for name in ordered if name == ref or glob.matches(name)]:
            return found
        raise _no_match(ref, ordered)
    aliases = {alias: name for alias, name in aliases_of(skills).items() if name in names}
    candidates = [name for name in resolve(ref, ordered, aliases) if name in preferred]
    if len(candidates) == 1:
        return candidates
    return [resolve_one(ref, ordered, aliases)]


def _no_match(glob: str, names: Sequence[str]) -> TssError:
    """Near names are those that start or end much like the glob's longest piece."""
    piece = max(folded(glob).lstrip("/").split("*"), key=len)[:100]
    ends: dict[str, list[str]] = {}
    for name in names:
        bare = name.rpartition(":")[2]
        for end in (name[: len(piece)], bare[: len(piece)], name[-len(piece) :]):
            ends.setdefault(folded(end), []).append(name)
    close = get_close_matches(piece, ends, cutoff=0.7)
    near = list(dict.fromkeys(name for end in close for name in ends[end]))[:5]
    remedy = "`tss list` shows every name."
    if near:
        remedy = f"Near names: {', '.join(near)}. {remedy}"
    return TssError(f"Nothing matches `{glob}`, so nothing was changed.", remedy=remedy)
