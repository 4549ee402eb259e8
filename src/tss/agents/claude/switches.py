"""How a person switches a plugin or a skill off. tests/stats/test_unused.py runs each command."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Sequence
from pathlib import PurePath

from tss.agents.claude.plugins import IN_SKILLS_FOLDER, Plugin, dependencies_of
from tss.agents.claude.settings import Layer, merged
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


def plugin_command(plugin: Plugin, layers: Sequence[Layer]) -> str | None:
    """None where an administrator, a flag or a variable enables the plugin."""
    deciding = [layer.scope for layer in layers if plugin.key in merged([layer], "enabledPlugins")]
    if not deciding and plugin.key.endswith(f"@{IN_SKILLS_FOLDER}"):  # These are on by default.
        deciding = ["user"]
    if not deciding or deciding[-1] not in _SCOPE_TO_WRITE or not plugin.key.isprintable():
        return None
    words = ["claude", "plugin", "disable", "--scope", _SCOPE_TO_WRITE[deciding[-1]]]
    if plugin.key.startswith("-"):
        words.append("--")
    return shlex.join([*words, plugin.key])


def needed_by(plugin: Plugin, plugins: Sequence[Plugin]) -> list[str]:
    """Claude Code refuses to disable a plugin while these are enabled."""
    return [other.name for other in plugins if plugin.key in dependencies_of(other)]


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

    Claude Code (2.1.358) has no command of its own for this. None where only the setting will do.
    """
    if os.name == "nt" or skill.source not in ("user", "project"):
        return None
    if not skill.path or not skill.path.isprintable():
        return None
    moved = PurePath(skill.path)
    if moved.name.lower() == "skill.md":
        moved = moved.parent
    for folder in moved.parents:
        is_standard = folder.parent == PurePath(place.config) or folder.parent.name == ".claude"
        # Skills that lie deeper in `skills` are synced ones, and would be downloaded again.
        holds_it = folder.name == "commands" or (folder.name, folder) == ("skills", moved.parent)
        if is_standard and holds_it:
            target = shell_path(place, f"{folder}-off")
            return f"mkdir -p {target} && mv -i {shell_path(place, str(moved))} {target}"
    return None


def shell_path(place: Place, path: str) -> str:
    """`path` as one word for a POSIX shell, with `~` for the home folder."""
    short = place.short(path)
    if short.startswith("~/"):
        return "~/" + shlex.quote(short[2:])
    return shlex.quote(path)
