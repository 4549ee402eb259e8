"""How a person switches a plugin or a skill off and on. The tests run each command."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import PurePath

from tss.agents.claude.plugins import IN_SKILLS_FOLDER, Plugin
from tss.agents.claude.settings import Layer, deciding_layer
from tss.place import Place
from tss.skill import Skill

# What else a plugin can bring: its key in the manifest, and where it lies by default.
_OTHER_PARTS = {
    "hooks": ("hooks", "hooks/hooks.json"),
    "MCP servers": ("mcpServers", ".mcp.json"),
    "language servers": ("lspServers", ".lsp.json"),
    "output styles": ("outputStyles", "output-styles"),
}
# A project's shared settings are overridden in the local ones, so that the team keeps the plugin.
_SCOPE_TO_WRITE = {"user": "user", "project": "local", "local": "local"}


def _claude_plugin(verb: str, plugin: Plugin, scope: str) -> str:
    words = ["claude", "plugin", verb]
    if scope:
        words += ["--scope", _SCOPE_TO_WRITE[scope]]
    if plugin.key.startswith("-"):
        words.append("--")
    return shlex.join([*words, plugin.key])


def plugin_command(plugin: Plugin, layers: Sequence[Layer]) -> str | None:
    """The command that disables it. None where an administrator or a variable enables it."""
    layer = deciding_layer(layers, "enabledPlugins", plugin.key)
    if not plugin.key.isprintable():
        return None
    if layer and layer.scope != "managed":
        return _claude_plugin("disable", plugin, layer.scope)
    if not layer and plugin.key.endswith(f"@{IN_SKILLS_FOLDER}"):  # These are on by default.
        return _claude_plugin("disable", plugin, "user")
    return None


def plugin_on_command(plugin: Plugin, layers: Sequence[Layer], *, is_installed: bool) -> str | None:
    """The command that enables or installs it. None where an administrator has switched it off."""
    layer = deciding_layer(layers, "enabledPlugins", plugin.key)
    scope = ""
    if layer and layer.values["enabledPlugins"][plugin.key] is not True:
        scope = layer.scope
    if scope == "managed":
        return None
    return _claude_plugin("enable" if is_installed else "install", plugin, scope)


def needed_by(plugin: Plugin, plugins: Sequence[Plugin]) -> list[str]:
    """Claude Code refuses to disable a plugin while these are enabled."""
    return [other.name for other in plugins if plugin.name in other.dependencies]


def other_parts(plugin: Plugin) -> list[str]:
    """What would go too, beside skills and subagents."""
    return [
        part
        for part, (key, path) in _OTHER_PARTS.items()
        if key in plugin.manifest
        or key in plugin.entry
        or os.path.exists(os.path.join(plugin.root, path))
    ]


def skill_setting(skill: Skill) -> str:
    """The entry for a settings file. It has no effect on a plugin's skill."""
    return f'"skillOverrides": {json.dumps({skill.name: "off"})}'


def skill_command(place: Place, skill: Skill) -> str | None:
    """A POSIX command that moves the skill from `skills` to `skills-off`, or likewise a command.

    Claude Code (2.1.358) has no command of its own for this. None where only the setting will do,
    as for a project's skill, which is the team's.
    """
    if os.name == "nt" or skill.source != "user":
        return None
    if not skill.path or not skill.path.isprintable():
        return None
    moved = PurePath(skill.path)
    if moved.name.lower() == "skill.md":
        moved = moved.parent
    for folder in moved.parents:
        # Skills that lie deeper in `skills` are synced ones, and would be downloaded again.
        holds_it = folder.name == "commands" or (folder.name, folder) == ("skills", moved.parent)
        if holds_it and folder.parent == PurePath(place.config):
            target = place.for_shell(f"{folder}-off")
            return f"mkdir -p {target} && mv -i {place.for_shell(str(moved))} {target}"
    return None


def override_on_command(place: Place, skill: Skill, layer: Layer) -> str:
    """A POSIX command that turns the skill's `"off"` in `skillOverrides` into `"on"`.

    Claude Code (2.1.358) can do that only in its `/skills` menu, which serves for other names.
    """
    if os.name == "nt" or not re.fullmatch(r"[\w:-]+", skill.name, re.ASCII):
        return "/skills"
    edit = shlex.quote(f's/("{skill.name}" *: *)"off"/\\1"on"/')
    return f"sed -E -i.tss-bak {edit} {place.for_shell(os.path.realpath(layer.path))}"


def bring_in_command(place: Place, skill: Skill, config: str) -> str:
    """A POSIX command that puts a dormant skill where it is read, in the folder `config`.

    What was moved away is moved back. Anything else stays where it is, and gets a link.
    """
    source = PurePath(skill.path or "")
    if source.name == "SKILL.md":
        source, target = source.parent, PurePath(config, "skills", skill.name)
    else:
        target = PurePath(config, "commands", f"{skill.name}.md")
    verb = "mv -i" if skill.state in ("put-away", "trashed") else "ln -s"
    parent, old, new = (place.for_shell(str(path)) for path in (target.parent, source, target))
    return f"mkdir -p {parent} && {verb} {old} {new}"
