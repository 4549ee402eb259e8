"""The subagent types that Claude Code (2.1.358) loads, their tools and their `skills:` entries."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tss import frontmatter
from tss.agents.claude import javascript, permissions, scan
from tss.agents.claude.disk import Disk, is_inside
from tss.agents.claude.manifest import as_list
from tss.agents.claude.plugins import Plugin
from tss.agents.claude.skill_locations import Locations
from tss.skill import Skill


@dataclass(frozen=True)
class Agent:
    # As the Agent tool takes it, and as SubagentStart gives it in `agent_type`. Empty for a file
    # that Claude Code skips.
    name: str
    source: str  # "builtin", "plugin", "user", "project", "flag" or "managed".
    description: str = ""  # Empty for a built-in, whose text only a listing has.
    path: str | None = None
    plugin: str = ""
    skills: tuple[str, ...] = ()  # The entries as written. See `preloaded`.
    tools: tuple[str, ...] | None = None  # None means all.
    disallowed_tools: tuple[str, ...] = ()

    def has_tool(self, tool: str) -> bool:
        """Here `Skill(pdf)` stands for the whole tool, in both lists."""
        if tool in map(permissions.tool_of, self.disallowed_tools):
            return False
        return self.tools is None or tool in map(permissions.tool_of, self.tools)

    @property
    def has_skill_tool(self) -> bool:
        return self.has_tool(permissions.SKILL_TOOL)

    @property
    def line(self) -> str:
        """Its entry in the listing of subagent types."""
        allowed = [tool for tool in self.tools or () if tool not in self.disallowed_tools]
        if self.tools:
            tools = ", ".join(allowed) or "None"
        elif self.disallowed_tools:
            tools = "All tools except " + ", ".join(self.disallowed_tools)
        else:
            tools = "All tools"
        return f"- {self.name}: {self.description} (Tools: {tools})"


BUILTIN_AGENTS = (
    Agent("claude", "builtin"),
    Agent("Explore", "builtin"),
    Agent("fork", "builtin"),
    Agent("general-purpose", "builtin"),
    Agent("Plan", "builtin"),
    Agent("statusline-setup", "builtin", tools=("Read", "Edit")),
    # Only interactive runs have this one.
    Agent("claude-code-guide", "builtin", tools=("Bash", "Read", "WebFetch", "WebSearch")),
)


def read_agents(locations: Locations, plugins: Sequence[Plugin]) -> list[Agent]:
    """Every definition, lowest precedence first."""
    disk = locations.disk
    folders = locations.standard("agents")[::-1]

    def from_folders(source: str) -> list[Agent]:
        paths = [folder.path for folder in folders if folder.source == source]
        return [agent for path in paths for agent in agents_in_folder(disk, path, source)]

    agents = list(BUILTIN_AGENTS)
    for plugin in plugins:
        agents += agents_in_plugin(disk, plugin)
    agents += from_folders("user")
    for added in locations.added_dirs("agents"):
        agents += agents_in_folder(disk, os.path.join(added, ".claude", "agents"), "project")
    agents += from_folders("project")
    agents += from_folders("managed")
    return agents


def loaded(definitions: Sequence[Agent]) -> list[Agent]:
    """One subagent type for each name."""
    return list({agent.name: agent for agent in definitions if agent.name}.values())


def find_agent(name: str, agents: Sequence[Agent]) -> Agent | None:
    """The type that `--agent NAME` means. A plugin's can do without its prefix."""
    exact = [agent for agent in agents if agent.name == name]
    return next(iter(exact or [agent for agent in agents if agent.name.endswith(f":{name}")]), None)


def preloaded(entry: str, plugin: str, skills: Sequence[Skill]) -> list[Skill]:
    """What a `skills:` entry could load in a subagent of `plugin`. Claude Code takes the first."""
    listed = [skill for skill in skills if not skill.unlisted]
    for name in (entry, f"{plugin}:{entry}"):
        exact = [skill for skill in listed if skill.name == name]
        if found := exact or [skill for skill in listed if name in (skill.alias, skill.bare_alias)]:
            return found
    return [skill for skill in listed if skill.name.endswith(f":{entry}")]


def _entries(value: object) -> tuple[str, ...]:
    """A list or a string, split at commas and spaces."""
    written = " ".join(item for item in as_list(value) if isinstance(item, str))
    return tuple(dict.fromkeys(permissions.split_list(written)))


def _agent(
    name: str, source: str, fields: dict[str, Any], path: str | None, plugin: str = ""
) -> Agent:
    """The subagent that a file's frontmatter, or an entry of `--agents`, describes."""
    tools = _entries(fields.get("tools"))
    return Agent(
        name,
        source,
        description=javascript.string(fields.get("description")).strip(),
        path=path,
        plugin=plugin,
        skills=_entries(fields.get("skills")),
        tools=tools if "tools" in fields and "*" not in tools else None,
        disallowed_tools=_entries(fields.get("disallowedTools")),
    )


def agents_in_folder(disk: Disk, folder: str, source: str) -> Iterator[Agent]:
    for file in scan.agent_files(disk, folder):
        fields = frontmatter.read_fields(file.path)
        name = fields.get("name")
        if not isinstance(name, str) or ":" in name or not fields.get("description"):
            name = ""
        yield _agent(name, source, fields, file.path)


def agents_in_plugin(disk: Disk, plugin: Plugin) -> Iterator[Agent]:
    """Unlike the user's, these need neither a name nor a description."""
    files = []
    if "agents" not in plugin.manifest:
        files += scan.agent_files(disk, os.path.join(plugin.root, "agents"))
    for relative in as_list(plugin.manifest.get("agents")) + as_list(plugin.entry.get("agents")):
        path = os.path.normpath(os.path.join(plugin.root, relative))
        name = os.path.basename(path).removesuffix(".md")
        if is_inside(path, plugin.root) and (file := scan.look_at(disk, name, path)):
            files.append(file)
    for file in files:
        fields = frontmatter.read_fields(file.path)
        fields["description"] = fields.get("description") or f"Agent from {plugin.name} plugin"
        *folders, stem = file.name.split(":")
        name = ":".join([plugin.name, *folders, javascript.string(fields.get("name")) or stem])
        yield _agent(name, "plugin", fields, file.path, plugin.name)
