"""What settings forbid: tools, skills, hooks and marketplaces. Each was tried on 2.1.358."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, Literal, NamedTuple

from tss.agents.claude.permissions import SKILL_TOOL, covers_command, covers_skill, covers_tool
from tss.agents.claude.settings import Layer, effective
from tss.common.lightjson import as_object
from tss.frontmatter import texts_of
from tss.skill import Skill

Kind = Literal["allow", "ask", "deny"]


class Rule(NamedTuple):
    kind: Kind
    text: str
    layer: Layer


class Ban(NamedTuple):
    key: str  # The setting.
    layer: Layer


def _managed(layers: Sequence[Layer]) -> list[Layer]:
    return [layer for layer in layers if layer.scope == "managed"]


def permission_rules(layers: Sequence[Layer], kind: Kind) -> list[Rule]:
    """The rules in force. Those of all layers add up, unless a policy allows only its own."""
    if effective(_managed(layers), "allowManagedPermissionRulesOnly")[0] is True:
        layers = _managed(layers)
    rules = []
    for layer in layers:
        texts = as_object(layer.values.get("permissions")).get(kind)
        if isinstance(texts, list):
            rules += [Rule(kind, text, layer) for text in texts_of(texts)]
    return rules


def skill_tool_rules(
    layers: Sequence[Layer], kind: Kind = "deny", *, own_deny_rule: bool = False
) -> list[Rule]:
    """The rules about the Skill tool as a whole, in any spelling.

    With `own_deny_rule`, the `Skill` that `--no-listing` puts in the user's settings is left out.
    """
    rules = [rule for rule in permission_rules(layers, kind) if covers_tool(rule.text, SKILL_TOOL)]
    for rule in rules:
        if own_deny_rule and (kind, rule.text, rule.layer.scope) == ("deny", SKILL_TOOL, "user"):
            return [other for other in rules if other is not rule]
    return rules


def skill_rules(layers: Sequence[Layer], kind: Kind, skill: Skill) -> list[Rule]:
    """The rules that name this skill."""
    return [rule for rule in permission_rules(layers, kind) if covers_skill(rule.text, skill)]


def mark_denied(layers: Sequence[Layer], skills: Sequence[Skill], *, everything: bool) -> None:
    """Set `denied` on the skills that the Skill tool would refuse."""
    rules = [rule.text for rule in permission_rules(layers, "deny")]
    rules = [rule for rule in rules if rule.startswith(f"{SKILL_TOOL}(")]
    if everything or rules:
        for skill in skills:
            skill.denied |= everything or any(covers_skill(rule, skill) for rule in rules)


def command_rules(layers: Sequence[Layer], kind: Kind, tool: str, command: str) -> list[Rule]:
    """The rules that cover a command of the Bash or the PowerShell tool."""
    return [r for r in permission_rules(layers, kind) if covers_command(r.text, tool, command)]


def plugins_only(layers: Sequence[Layer], what: str) -> Ban | None:
    """The policy that lets "skills", "agents" or "hooks" come from plugins and itself alone."""
    key = "strictPluginOnlyCustomization"
    value, layer = effective(_managed(layers), key)
    if layer and (value is True or what in texts_of(value)):
        return Ban(key, layer)
    return None


def hook_bans(layers: Sequence[Layer]) -> list[Ban]:
    """Every setting that stops the hooks in the user's settings from running."""
    bans = []
    for key, among in (("disableAllHooks", layers), ("allowManagedHooksOnly", _managed(layers))):
        value, layer = effective(among, key)
        if layer and value is True:
            bans.append(Ban(key, layer))
    if ban := plugins_only(layers, "hooks"):
        bans.append(ban)
    return bans


def marketplace_ban(layers: Sequence[Layer], source: dict[str, Any]) -> Ban | None:
    """The policy that keeps the plugins of a marketplace with this `source` from loading."""

    def listed(key: str) -> list[Any]:
        lists = [layer.values.get(key) for layer in _managed(layers)]
        return [entry for entries in lists if isinstance(entries, list) for entry in entries]

    for key, is_allowlist in (("blockedMarketplaces", False), ("strictKnownMarketplaces", True)):
        layer = effective(_managed(layers), key)[1]
        if layer and any(_names(as_object(entry), source) for entry in listed(key)) != is_allowlist:
            return Ban(key, layer)
    return None


def _names(entry: dict[str, Any], source: dict[str, Any]) -> bool:
    """Whether an entry of a policy's list names a marketplace's source."""
    kind = entry.get("source")
    try:
        if kind == "hostPattern":
            return bool(re.search(str(entry.get(kind)), _host(source)))
        if kind == "pathPattern":
            is_local = source.get("source") in ("directory", "file")
            return is_local and bool(re.search(str(entry.get(kind)), str(source.get("path"))))
    except (re.error, ValueError):
        return False
    if kind == "github" and fnmatchcase(str(source.get("repo")), str(entry.get("repo"))):
        entry = {**entry, "repo": source.get("repo")}  # `owner/*` is every repository of an owner.
    return bool(kind) and all(source.get(key) == value for key, value in entry.items())


def _host(source: dict[str, Any]) -> str:
    if source.get("source") == "github":
        return "github.com"
    # Both `https://user@host/path` and `git@host:path`.
    return re.sub(r"^(\w+://)?([^/@]*@)?|[:/].*", "", str(source.get("url", "")))
