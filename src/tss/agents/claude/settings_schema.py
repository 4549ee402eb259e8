"""The values that make Claude Code (2.1.358) ignore a whole settings file.

Each key here was tried on the real CLI. It forgives a wrong value on many others, such as `theme`,
so a key that is not here is never held against a file.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Union

from tss.common.lightjson import as_object

Route = tuple[Union[str, int], ...]  # The keys and list positions that lead to a value.


class Fault(NamedTuple):
    route: Route
    wanted: str

    def __str__(self) -> str:
        return f"`{'.'.join(map(str, self.route))}` must be {self.wanted}"


Rule = Callable[[Any, Route], Iterable[Fault]]

_TEXTS = """
    $schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory
    awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl
    gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory
    pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion
    requiredMinimumVersion timeFormat timeZone
"""
_LISTS_OF_TEXT = """
    allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements
    disabledMcpjsonServers enabledMcpjsonServers httpHookAllowedEnvVars
    pluginSuggestionMarketplaces
"""
_OBJECTS = """
    autoMode env modelOverrides pluginConfigs remote spinnerVerbs voice worktree
"""
_SWITCHES = """
    agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
    allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
    allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled autoCompactEnabled
    autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled autoScrollEnabled
    autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks
    disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
    disableRemoteControl disableReplyCheck disableSideloadFlags disableSkillShellExecution
    disableWindowsBashCommandSplit disableWorkflows emojiCompletionEnabled
    enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastMode
    fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh idleCompaction
    includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled isolatePeerMachines
    precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled
    remoteControlAtStartup respectGitignore respondToBashCommands showClearContextOnPlanAccept
    showMessageTimestamps showThinkingSummaries showTurnDuration skipAutoPermissionPrompt
    skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
    switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled
    terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled useAutoModeDuringPlan
    verbose voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled
    wslInheritsWindowsSettings
"""


def _must_be(wanted: str, test: Callable[[Any], bool]) -> Rule:
    return lambda value, route: [] if test(value) else [Fault(route, wanted)]


def _one_of(*choices: str) -> Rule:
    return _must_be("one of " + ", ".join(f'"{c}"' for c in choices), choices.__contains__)


def _number(wanted: str, test: Callable[[float], bool]) -> Rule:
    return _must_be(wanted, lambda value: type(value) in (int, float) and test(value))


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _object(keys: Mapping[str, Rule], *, others: Rule | None = None, needs: str = "") -> Rule:
    def rule(value: object, route: Route) -> Iterator[Fault]:
        if not isinstance(value, dict):
            yield Fault(route, "an object")
            return
        for name, item in {**dict.fromkeys(needs.split()), **value}.items():
            if check := keys.get(name, others):
                yield from check(item, (*route, name))

    return rule


def _each(item_rule: Rule) -> Rule:
    def rule(value: object, route: Route) -> Iterator[Fault]:
        if not isinstance(value, list):
            yield Fault(route, "a list")
            return
        for position, item in enumerate(value):
            yield from item_rule(item, (*route, position))

    return rule


_TEXT = _must_be("text", lambda value: isinstance(value, str))
_SWITCH = _must_be("true or false", lambda value: isinstance(value, bool))
_LIST = _must_be("a list", lambda value: isinstance(value, list))
_COUNT = _number("a whole number above 0", lambda n: 0 < n < 2**53 and n % 1 == 0)
_COMMAND = _object({"type": _one_of("command"), "command": _TEXT}, needs="type command")
_HOOK_NEEDS = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url"}
_HOOK_FIELDS = {
    "type": _one_of(*_HOOK_NEEDS, "mcp_tool"),
    "timeout": _number("a number above 0", lambda n: n > 0),
    **dict.fromkeys(_HOOK_NEEDS.values(), _TEXT),
}


def _hook(value: object, route: Route) -> Iterable[Fault]:
    kind = str(as_object(value).get("type"))
    return _object(_HOOK_FIELDS, needs="type " + _HOOK_NEEDS.get(kind, ""))(value, route)


def _hooks(value: object, route: Route) -> Iterator[Fault]:
    """A malformed hook is skipped alone, unless its event can refuse a tool call."""
    groups = _each(_object({"matcher": _TEXT, "hooks": _each(_hook)}, needs="hooks"))
    for event in ("PreToolUse", "PermissionRequest"):
        if (found := as_object(value).get(event)) is not None:
            yield from groups(found, (*route, event))


def _attribution(value: object, route: Route) -> Iterator[Fault]:
    if not isinstance(value, bool):
        yield from _object({"commit": _TEXT, "pr": _TEXT})(value, route)


_MODES = ("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan")
RULES: dict[str, Rule] = {
    **dict.fromkeys(_TEXTS.split(), _TEXT),
    **dict.fromkeys(_LISTS_OF_TEXT.split(), _each(_TEXT)),
    **dict.fromkeys(_OBJECTS.split(), _object({})),
    **dict.fromkeys(_SWITCHES.split(), _SWITCH),
    "skillListingMaxDescChars": _COUNT,
    "skillListingBudgetFraction": _number("a number above 0 and at most 1", lambda n: 0 < n <= 1),
    "skillOverrides": _object({}, others=_one_of("on", "name-only", "user-invocable-only", "off")),
    "enabledPlugins": _object(
        {}, others=_must_be("true or false", lambda v: isinstance(v, bool) or _is_texts(v))
    ),
    "permissions": _object(
        {
            **dict.fromkeys(("allow", "deny", "ask"), _LIST),
            "additionalDirectories": _each(_TEXT),
            "defaultMode": _one_of(*_MODES),
            "disableBypassPermissionsMode": _one_of("disable"),
        }
    ),
    "hooks": _hooks,
    "attribution": _attribution,
    "autoUpdatesChannel": _one_of("latest", "stable", "rc"),
    "cleanupPeriodDays": _COUNT,
    "defaultShell": _one_of("bash", "powershell"),
    "defaultView": _one_of("chat", "transcript"),
    "disableAutoMode": _one_of("disable"),
    "feedbackSurveyRate": _number("a number from 0 to 1", lambda n: 0 <= n <= 1),
    "fileSuggestion": _COMMAND,
    "sandbox": _object({"enabled": _SWITCH}),
    "statusLine": _COMMAND,
    "tui": _one_of("default", "fullscreen"),
}


# In managed settings, a wrong value under one of these costs only its own entry.
_KEPT_IN_PART = ("permissions", "enabledPlugins")
# In managed settings, a wrong value on one of these counts as `true`.
_LOCKS = ("allowManagedHooksOnly", "allowManagedPermissionRulesOnly")


def faults(settings: dict[str, Any]) -> list[Fault]:
    """The values that void the file. A route may end in a key that is missing."""
    return list(_object(RULES)(settings, ()))


def salvage(settings: dict[str, Any], wrong: Sequence[Fault]) -> dict[str, Any]:
    """What Claude Code keeps of managed settings that have these faults."""
    kept = dict(settings)
    for fault in wrong:
        key = str(fault.route[0])
        if key in _LOCKS:
            kept[key] = kept[key] != "false"
        elif key in _KEPT_IN_PART and len(fault.route) > 1:
            kept[key] = {name: item for name, item in kept[key].items() if name != fault.route[1]}
        else:
            kept.pop(key, None)
    return kept
