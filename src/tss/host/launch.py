"""How this run of Claude Code was started: the flags that decide which skills it loads.

Hooks import this module, so it imports nothing slow.
"""

from __future__ import annotations

import os

from tss.common import lightjson
from tss.host import permissions, process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

_SYNONYMS = {
    "--allowedTools": "--allowed-tools",
    "--disallowedTools": "--disallowed-tools",
    "--plugin-dir-no-mcp": "--plugin-dir",
}
_SWITCHES = ("--bare", "--disable-slash-commands", "--restricted", "--safe-mode")
_TOOL_LISTS = ("--tools", "--allowed-tools", "--disallowed-tools")
_FOLDERS = ("--add-dir", "--plugin-dir", "--project-config-root")
_JSON_OR_FILE = ("--settings", "--managed-settings", "--agents")
_KEPT = (*_SWITCHES, *_TOOL_LISTS, *_FOLDERS, *_JSON_OR_FILE, "--agent", "--setting-sources")
# These take every argument up to the next flag.
_VARIADIC = (*_TOOL_LISTS, "--add-dir")
# The value of one of these is free text, which could look like a flag.
_FREE_TEXT = (
    "--append-subagent-system-prompt",
    "--append-system-prompt",
    "--name",
    "--plan-mode-instructions",
    "--prefill",
    "--system-prompt",
    "-n",
)

# The flags are stored, and inline JSON can hold prompts and API keys. So only these keys are kept.
_SETTINGS_KEYS = (
    "agent",
    "allowManagedHooksOnly",
    "allowManagedPermissionRulesOnly",
    "blockedMarketplaces",
    "disableAllHooks",
    "disableBundledSkills",
    "enabledPlugins",
    "extraKnownMarketplaces",
    "model",
    "permissions",
    "skillListingBudgetFraction",
    "skillListingMaxDescChars",
    "skillOverrides",
    "strictKnownMarketplaces",
    "strictPluginOnlyCustomization",
    "syncClaudeAiSkills",
)
_AGENT_KEYS = ("description", "disallowedTools", "skills", "tools")
# The tools through which the model reaches a skill. Rules for other tools are not kept.
_TOOLS = (permissions.SKILL_TOOL, "Bash", "PowerShell")


def read_flags(cwd: str = "") -> list[str] | None:
    """The `Launch.flags` of the Claude Code that started this process, or None if unknown.

    Only the process named in CLAUDE_PID is looked at. 2.1.358 sets that for hooks and shell
    tools. Relative paths start from `cwd`, by default the folder that Claude Code started in.
    """
    try:
        arguments = process.arguments_of(int(os.environ.get("CLAUDE_PID", "")))
        return Launch(arguments[1:], cwd or os.environ.get("CLAUDE_PROJECT_DIR", "")).flags
    except (OSError, ValueError):
        return None


class Launch:
    """A run's flags, from a command line or from the `flags` of an earlier Launch."""

    __slots__ = ("flags",)

    def __init__(self, arguments: Sequence[str] = (), cwd: str = "") -> None:
        # Each is `--name=value`, with absolute paths and no prompt.
        self.flags = [
            f"{name}={kept}"
            for name, value in _options(arguments)
            if name in _KEPT
            for kept in _kept_values(name, value, cwd)
        ]

    def values(self, name: str) -> list[str]:
        """Every value of a flag that may be repeated, such as `--add-dir`."""
        return [flag[len(name) + 1 :] for flag in self.flags if flag.startswith(name + "=")]

    def value(self, name: str) -> str:
        """The last value of a flag, which is the one that counts, or ""."""
        return ["", *self.values(name)][-1]

    def has(self, name: str) -> bool:
        return bool(self.values(name))

    @property
    def key(self) -> str:
        """The flags that decide which skills load. Allow rules do not."""
        return "\0".join(flag for flag in self.flags if not flag.startswith("--allowed-tools="))

    @property
    def setting_sources(self) -> list[str]:
        """Whose settings, skills and subagents load. Managed ones always do."""
        if self.has("--restricted"):
            return []
        if self.has("--setting-sources"):
            return permissions.split_list(self.value("--setting-sources"))
        return ["user", "project", "local"]

    def removes(self, tool: str) -> str:
        """The flag that takes Skill, Bash or PowerShell away from the run, or ""."""
        if tool == permissions.SKILL_TOOL:
            for switch in ("--bare", "--disable-slash-commands"):
                if self.has(switch):
                    return switch
        tools = set(self.values("--tools")) - {""}
        if self.has("--tools") and tool not in tools and tools != {"default"}:
            return "--tools"
        if any(permissions.covers_tool(rule, tool) for rule in self.values("--disallowed-tools")):
            return "--disallowedTools"
        return ""

    @property
    def has_skill_tool(self) -> bool:
        """As far as flags tell. `Discovery.skills_off` takes settings into account too."""
        return not self.removes(permissions.SKILL_TOOL)


def _options(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each flag with each of its values, as Claude Code's own parser pairs them."""
    remaining = iter(arguments)
    collecting = ""
    for argument in remaining:
        if argument == "--":
            return
        if not argument.startswith("-"):
            yield collecting, argument
            continue
        name, equals, value = argument.partition("=")
        name = _SYNONYMS.get(name, name)
        collecting = ""
        if not equals and name not in _SWITCHES and name in (*_KEPT, *_FREE_TEXT):
            value = next(remaining, "")
            if name in _VARIADIC:
                collecting = name
        yield name, value


def _kept_values(name: str, value: str, cwd: str) -> list[str]:
    """What tss needs of one value. A prompt after a variadic flag leaves nothing."""
    if name == "--tools":
        tools = permissions.split_list(value)
        if tools == ["default"]:
            return tools
        return [tool for tool in tools if tool in _TOOLS] or [""]
    if name in _TOOL_LISTS:
        # In a flag, though not in settings, `Skill()` means `Skill`.
        rules = [rule.removesuffix("()") for rule in permissions.split_list(value)]
        return [rule for rule in rules if _is_about_our_tools(rule)]
    if name in _JSON_OR_FILE and value.lstrip().startswith("{"):
        return [_kept_json(name, value)]
    if name in _JSON_OR_FILE:
        return [os.path.abspath(os.path.join(cwd, value))]
    if name in _FOLDERS:
        path = os.path.join(cwd, value)
        return [os.path.abspath(path)] if value and os.path.isdir(path) else []
    return [value]


def _is_about_our_tools(rule: str) -> bool:
    return any(permissions.covers_tool(permissions.tool_of(rule), tool) for tool in _TOOLS)


def _kept_json(name: str, text: str) -> str:
    try:
        value = lightjson.loads(text.encode("utf-8", "replace"))
    except ValueError:
        return "{}"
    if name == "--agents":
        return lightjson.dumps({key: _only(agent, _AGENT_KEYS) for key, agent in value.items()})
    return lightjson.dumps(_only(value, _SETTINGS_KEYS))


def _only(value: object, keys: Sequence[str]) -> dict[str, Any]:
    return {key: item for key, item in lightjson.as_object(value).items() if key in keys}
