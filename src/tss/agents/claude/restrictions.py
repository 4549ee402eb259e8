"""What settings forbid: tools, skills, hooks and marketplaces. Each was tried on 2.1.358."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from tss.agents.claude.settings import Layer, effective, merged
from tss.common.lightjson import as_object
from tss.common.text import fits_stars
from tss.frontmatter import texts_of
from tss.skill import Skill

SKILL_TOOL = "Skill"

Kind = Literal["allow", "ask", "deny"]


class Rule(NamedTuple):
    text: str  # A permission rule, or the key of a setting that bans something.
    layer: Layer


def _argument(rule: str, tool: str) -> str:
    """What a rule for `tool` has in its brackets, or ""."""
    match = re.fullmatch(rf"{tool}\((.*)\)", rule)
    return re.sub(r"\\([()\\])", r"\1", match[1]) if match else ""


def _covers_tool(rule: str, tool: str) -> bool:
    """Whether a rule is about the whole tool: `Skill`, `Skill(*)`, `Sk*` or `*`."""
    return fits_stars(tool, rule.removesuffix("(*)"))


def covers_skill(rule: str, skill: Skill) -> bool:
    """Whether a rule such as `Skill(pdf)` picks out this skill by one of its names."""
    pattern = _argument(rule, SKILL_TOOL).removeprefix("/")
    names = [name for name in (skill.name, skill.alias, skill.bare_alias) if name]
    if pattern.startswith("skill:"):
        pattern = pattern.removeprefix("skill:").strip().removeprefix("/")
        return any(fits_stars(name, pattern) for name in names)
    if pattern.endswith((":*", " *")):
        return any(name.startswith(pattern[:-2]) for name in names)
    return pattern in names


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
            rules += [Rule(text, layer) for text in texts_of(texts)]
    return rules


def skill_tool_rules(
    layers: Sequence[Layer], kind: Kind = "deny", *, own_deny_rule: bool = False
) -> list[Rule]:
    """The rules about the Skill tool as a whole, in any spelling.

    With `own_deny_rule`, the `Skill` that `--no-listing` puts in the user's settings is left out.
    """
    rules = [one for one in permission_rules(layers, kind) if _covers_tool(one.text, SKILL_TOOL)]
    for rule in rules:
        if own_deny_rule and (rule.text, rule.layer.scope) == (SKILL_TOOL, "user"):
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


def search_rules(layers: Sequence[Layer], kind: Kind) -> Iterator[Rule]:
    """The rules that cover a run of `tss-search` in the Bash tool."""
    for rule in permission_rules(layers, kind):
        pattern = re.sub(r":\*$", " *", _argument(rule.text, "Bash"))
        if _covers_tool(rule.text, "Bash") or fits_stars("tss-search words", pattern):
            yield rule


def plugins_only(layers: Sequence[Layer], what: str) -> Rule | None:
    """The policy that lets "skills", "agents" or "hooks" come from plugins and itself alone."""
    key = "strictPluginOnlyCustomization"
    value, layer = effective(_managed(layers), key)
    if layer and (value is True or what in texts_of(value)):
        return Rule(key, layer)
    return None


def hook_bans(layers: Sequence[Layer]) -> list[Rule]:
    """Every setting that stops the hooks in the user's settings from running."""
    bans = []
    for key, among in (("disableAllHooks", layers), ("allowManagedHooksOnly", _managed(layers))):
        value, layer = effective(among, key)
        if layer and value is True:
            bans.append(Rule(key, layer))
    if ban := plugins_only(layers, "hooks"):
        bans.append(ban)
    return bans


def is_seated(layers: Sequence[Layer], plugin_key: str) -> bool:
    """Whether a plugin is the organisation's, so that the guard lets its mod change the prompt."""
    is_enabled = merged(_managed(layers), "enabledPlugins").get(plugin_key) is True
    marketplaces = merged(_managed(layers), "extraKnownMarketplaces")
    return is_enabled and plugin_key.partition("@")[2] in marketplaces


def may_be_banned(layers: Sequence[Layer], source: dict[str, Any]) -> bool:
    """Whether a policy may shut out the marketplace with this `source`.

    Patterns are not matched. In doubt the answer is yes, so that nothing forbidden is advised.
    """

    def names_it(entry: dict[str, Any]) -> bool:
        return all(source.get(key) == value for key, value in entry.items())

    blocked = effective(_managed(layers), "blockedMarketplaces")[0]
    for entry in map(as_object, blocked if isinstance(blocked, list) else []):
        if names_it(entry) or re.search(r"Pattern|\*", str(entry)):
            return True
    allowed = effective(_managed(layers), "strictKnownMarketplaces")[0]
    return isinstance(allowed, list) and not any(map(names_it, map(as_object, allowed)))
