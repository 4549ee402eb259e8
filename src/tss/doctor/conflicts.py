"""Settings outside tss's own entries that defeat an install. Install warns of these too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tss.doctor.codes import Finding, finding
from tss.host.settings import Layer, effective
from tss.install.entries import CAP, DENY_LISTING, rules_in
from tss.store.preferences import Preferences

# Rules that cover `tss-search`. An ask or deny rule beats any allow rule.
COVERING_RULES = ("Bash", "Bash(*)", "Bash(tss-search *)", "Bash(tss-search:*)")


def findings(layers: Sequence[Layer], preferences: Preferences) -> list[Finding]:
    return [
        *_hooks_disabled(layers),
        *_allow_rule_beaten(layers),
        *_skill_tool_denied(layers, preferences),
        *_cap_overridden(layers, preferences),
    ]


def _hooks_disabled(layers: Sequence[Layer]) -> Iterator[Finding]:
    disabled, layer = effective(layers, "disableAllHooks")
    if layer and disabled is True:
        key = "hooks-disabled/policy" if layer.scope == "managed" else "hooks-disabled"
        yield finding(key, layer.path, setting="disableAllHooks")
    managed = [layer for layer in layers if layer.scope == "managed"]
    for setting in ("allowManagedHooksOnly", "strictPluginOnlyCustomization"):
        value, layer = effective(managed, setting)
        if layer and (value is True or (isinstance(value, list) and "hooks" in value)):
            yield finding("hooks-disabled/policy", layer.path, setting=setting)


def _allow_rule_beaten(layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if layer.scope == "managed" and layer.values.get("allowManagedPermissionRulesOnly") is True:
            yield finding("allow-rule-void/policy", layer.path)
        for kind in ("deny", "ask"):
            for rule in rules_in(layer.values, kind):
                if rule in COVERING_RULES:
                    yield finding("allow-rule-void", layer.path, kind=kind, rule=rule)


def _skill_tool_denied(layers: Sequence[Layer], preferences: Preferences) -> Iterator[Finding]:
    for layer in layers:
        if preferences.listing and DENY_LISTING in rules_in(layer.values, "deny"):
            yield finding("skill-tool-denied", layer.path, rule=DENY_LISTING)


def _cap_overridden(layers: Sequence[Layer], preferences: Preferences) -> Iterator[Finding]:
    cap, layer = effective(layers, CAP)
    if layer and layer.scope != "user" and cap != preferences.cap:
        chosen = preferences.cap or "choice of none"
        yield finding("cap-overridden", layer.path, scope=layer.scope, actual=cap, chosen=chosen)
