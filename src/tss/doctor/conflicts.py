"""Settings outside our own entries that defeat an install. For install's warnings, and doctor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tss.doctor.codes import Finding
from tss.host.settings import Layer, effective
from tss.install.entries import CAP, DENY_LISTING, rules_in
from tss.store.preferences import Preferences

_NO_POINTER = "Claude sees skill names only and is not told how to search."
_ASK_ADMIN = "Ask your administrator to allow it, or run `tss uninstall` to get descriptions back."
# Rules that cover `tss-search`. An ask or deny rule beats any allow rule.
COVERING_RULES = ("Bash", "Bash(*)", "Bash(tss-search *)", "Bash(tss-search:*)")


def _hook_blockers(layers: Sequence[Layer]) -> Iterator[Finding]:
    disabled, layer = effective(layers, "disableAllHooks")
    if layer and disabled is True:
        remedy = "Remove that setting, or run `tss uninstall` to get descriptions back."
        message = f"`disableAllHooks` turns the tss hook off. {_NO_POINTER}"
        remedy = _ASK_ADMIN if layer.scope == "managed" else remedy
        yield Finding("error", "hooks-disabled", layer.path, message, remedy)
    managed = [layer for layer in layers if layer.scope == "managed"]
    for key in ("allowManagedHooksOnly", "strictPluginOnlyCustomization"):
        value, layer = effective(managed, key)
        if layer and (value is True or (isinstance(value, list) and "hooks" in value)):
            message = f"The managed policy `{key}` turns the tss hook off. {_NO_POINTER}"
            yield Finding("error", "hooks-disabled", layer.path, message, _ASK_ADMIN)


def _rule_blockers(layers: Sequence[Layer], preferences: Preferences) -> Iterator[Finding]:
    for layer in layers:
        if layer.scope == "managed" and layer.values.get("allowManagedPermissionRulesOnly") is True:
            yield Finding(
                "warning",
                "allow-rule-void",
                layer.path,
                "The managed policy `allowManagedPermissionRulesOnly` voids the rule that lets "
                "Claude run tss-search without asking.",
                "Ask your administrator for `Bash(tss-search *)`. The `tss` skill needs none.",
            )
        for kind in ("deny", "ask"):
            for rule in rules_in(layer.values, kind):
                if rule in COVERING_RULES:
                    yield Finding(
                        "warning",
                        "allow-rule-void",
                        layer.path,
                        f"The {kind} rule `{rule}` beats the rule that allows tss-search.",
                        "Narrow that rule, or rely on the `tss` skill, which needs no shell.",
                    )
        if preferences.listing and DENY_LISTING in rules_in(layer.values, "deny"):
            yield Finding(
                "warning",
                "skill-tool-denied",
                layer.path,
                "The deny rule `Skill` removes the Skill tool, which tss tells Claude to use.",
                "Remove that rule, or run `tss install --no-listing` to work without the tool.",
            )


def findings(layers: Sequence[Layer], preferences: Preferences) -> list[Finding]:
    found = [*_hook_blockers(layers), *_rule_blockers(layers, preferences)]
    cap, layer = effective(layers, CAP)
    if layer and layer.scope != "user" and cap != preferences.cap:
        found.append(
            Finding(
                "warning",
                "cap-overridden",
                layer.path,
                f"These {layer.scope} settings set the cap to {cap}, which beats tss's "
                f"{preferences.cap}.",
                f"Remove `{CAP}` from that file, unless it is meant.",
            )
        )
    return found
