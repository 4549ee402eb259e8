"""Settings outside tss's own entries that defeat it. Install warns of these too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tss.agents.claude import restrictions
from tss.agents.claude.entries import CAP
from tss.agents.claude.settings import Layer, effective, read_layers
from tss.doctor.codes import Finding, finding
from tss.inventory import Inventory
from tss.place import Place
from tss.store import preferences
from tss.store.preferences import Preferences

_A_SEARCH = "tss-search words"


def findings(layers: Sequence[Layer], chosen: Preferences) -> list[Finding]:
    """What defeats an install that has these options."""
    return [
        *_hooks_disabled(layers, chosen),
        *_allow_rule_beaten(layers),
        *_skill_tool_rules(layers, chosen),
        *_cap_overridden(layers, chosen),
    ]


def ignored_settings(place: Place) -> Iterator[Finding]:
    for layer in read_layers(place):
        if layer.rejected:
            yield finding("settings-rejected", layer.path, reason=layer.rejected)
        for fault in layer.dropped:
            yield finding("setting-ignored", layer.path, reason=fault)


def skills_turned_off(place: Place, inventory: Inventory) -> Iterator[Finding]:
    """With no Skill tool a search finds nothing, whether or not tss is installed."""
    if reason := inventory.skills_off:
        by_rules = list(_skill_tool_rules(read_layers(place), preferences.load_or_default(place)))
        yield from by_rules or [finding("skill-tool-denied/no-rule", place.cwd, reason=reason)]


def has_allow_rule(layers: Sequence[Layer]) -> bool:
    """Whether any one layer allows a search, even if a policy voids its rules."""
    return any(restrictions.command_rules([layer], "allow", "Bash", _A_SEARCH) for layer in layers)


def _hooks_disabled(layers: Sequence[Layer], chosen: Preferences) -> Iterator[Finding]:
    has_cap = chosen.cap is not None or effective(layers, CAP)[0] is not None
    hides_descriptions = has_cap or not chosen.listing
    for ban in restrictions.hook_bans(layers):
        if not hides_descriptions:
            key = "hooks-disabled/no-cap"
        elif ban.layer.scope == "managed":
            key = "hooks-disabled/policy"
        else:
            key = "hooks-disabled"
        yield finding(key, ban.layer.path, setting=ban.key)


def _allow_rule_beaten(layers: Sequence[Layer]) -> Iterator[Finding]:
    """An ask or deny rule beats any allow rule, and a policy may void the user's rules."""
    only_managed, layer = effective(layers, "allowManagedPermissionRulesOnly")
    is_allowed = restrictions.command_rules(layers, "allow", "Bash", _A_SEARCH)
    if only_managed is True and layer and layer.scope == "managed" and not is_allowed:
        yield finding("allow-rule-void/policy", layer.path)
    denied = restrictions.command_rules(layers, "deny", "Bash", _A_SEARCH)
    for rule in denied + restrictions.command_rules(layers, "ask", "Bash", _A_SEARCH):
        yield finding("allow-rule-void", rule.layer.path, kind=rule.kind, rule=rule.text)


def _skill_tool_rules(layers: Sequence[Layer], chosen: Preferences) -> Iterator[Finding]:
    for rule in restrictions.skill_tool_rules(layers, own_deny_rule=not chosen.listing):
        yield finding("skill-tool-denied", rule.layer.path, rule=rule.text)
    for rule in restrictions.skill_tool_rules(layers, "ask"):
        yield finding("skill-tool-asks", rule.layer.path, rule=rule.text)


def _cap_overridden(layers: Sequence[Layer], chosen: Preferences) -> Iterator[Finding]:
    cap, layer = effective(layers, CAP)
    if layer and layer.scope != "user" and chosen.cap not in (cap, None):
        yield finding(
            "cap-overridden", layer.path, scope=layer.scope, actual=cap, chosen=chosen.cap
        )
