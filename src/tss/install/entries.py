"""What tss puts into settings.json and takes out again. Text in, text out."""

from __future__ import annotations

import copy
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tss.agents.claude.budget import CAP_SETTING
from tss.common.lightjson import as_object
from tss.install import hook_entry, jsontext
from tss.install.claims import WHOLE_FILE, Claims, from_note, to_note
from tss.install.hook_entry import Handler
from tss.install.jsontext import Route

CAP = CAP_SETTING
ALLOW_BASH = "Bash(tss-search *)"
ALLOW_POWERSHELL = "PowerShell(tss-search *)"
DENY_LISTING = "Skill"
_STARTS = ("startup", "resume", "clear", "compact")


@dataclass(frozen=True)
class Wanted:
    cap: int | None
    rules: Mapping[str, Sequence[str]]  # "allow" or "deny" -> rules.
    groups: Mapping[str, dict[str, Any]]  # Event -> a matcher group with our one handler.
    replaced: Sequence[Handler] = ()  # Another tool's hooks, which ours take the place of.


@dataclass(frozen=True)
class Hook:
    event: str
    route: Route
    group: dict[str, Any]
    handler: Handler


def hooks_in(values: Any) -> Iterator[Hook]:
    """Each hook, last first, so that removing one moves no other."""

    def objects(items: object) -> list[tuple[int, Any]]:
        numbered = enumerate(items) if isinstance(items, list) else ()
        return [(i, item) for i, item in numbered if isinstance(item, dict)][::-1]

    for event, groups in as_object(values.get("hooks")).items():
        for i, group in objects(groups):
            for j, handler in objects(group.get("hooks")):
                yield Hook(event, ("hooks", event, i, "hooks", j), group, handler)


def our_hooks(values: Any) -> dict[str, Handler]:
    """Event -> our handler."""
    return {h.event: h.handler for h in hooks_in(values) if hook_entry.is_ours(h.handler)}


def claims_in(values: Any) -> Claims | None:
    """What the note in our SessionStart entry says, if there is one."""
    hooks = our_hooks(values)
    return from_note(hook_entry.note(hooks.get("SessionStart", {})) or "", hooks)


def starts_without_pointer(values: Any) -> list[str]:
    """The kinds of session start that a matcher put on our hook leaves out."""
    matchers = [
        str(hook.group.get("matcher") or "*")
        for hook in hooks_in(values)
        if hook.event == "SessionStart" and hook_entry.is_ours(hook.handler)
    ]
    if not matchers or any("*" in matcher for matcher in matchers):
        return []
    return [start for start in _STARTS if start not in "|".join(matchers)]


def rules_in(values: Any, kind: str) -> list[Any]:
    permissions = values.get("permissions")
    rules = permissions.get(kind) if isinstance(permissions, dict) else None
    return rules if isinstance(rules, list) else []


def presumed_claims(values: Any, replaced: Sequence[Handler] = ()) -> Claims:
    """What is ours when neither a note nor a receipt says.

    A cap beside our hook, or beside one that ours replaces, came with it and must go with it.
    A deny rule may be the user's own protection, so it is never presumed.
    """
    claims = Claims()
    hooks = [h for h in hooks_in(values) if hook_entry.is_ours(h.handler) or h.handler in replaced]
    if hooks:
        if type(values.get(CAP)) is float:
            claims.caps = [values[CAP]]
        claims.containers = dict.fromkeys(["hooks", *(f"hooks/{hook.event}" for hook in hooks)])
    if our_hooks(values):
        claims.rules = {"allow": [ALLOW_BASH, ALLOW_POWERSHELL]}
        claims.containers.update({"permissions": None, "permissions/allow": None})
    return claims


class _Editor:
    def __init__(self, text: str, claims: Claims) -> None:
        self.text = text
        self.claims = copy.deepcopy(claims)

    def append(self, route: tuple[str, ...], value: object, *, key: str | None = None) -> None:
        """Add to a container, making it if need be and noting how to put it back."""
        name = "/".join(route)
        node = jsontext.find(self.text, route)
        if node is None:
            self.claims.containers[name] = None
            self.append(route[:-1], [value] if key is None else {key: value}, key=route[-1])
            return
        if not node.value:
            self.claims.containers.setdefault(name, self.text[node.start : node.end])
        self.text = jsontext.append(self.text, route, value, key=key)

    def tidy(self) -> None:
        """Put back, innermost first, the containers that we filled and have emptied again."""
        for name in sorted(filter(None, self.claims.containers), reverse=True):
            route = tuple(name.split("/"))
            node = jsontext.find(self.text, route)
            if node and node.value in ([], {}):
                before = self.claims.containers.pop(name)
                self.restore(route, before)

    def restore(self, route: Route, before: str | None) -> None:
        if before is None:
            self.text = jsontext.remove(self.text, route)
        else:
            self.text = jsontext.replace(self.text, route, before)

    def set_cap(self, cap: int) -> None:
        node = jsontext.find(self.text, (CAP,))
        if node is None:
            self.claims.cap_before = None
            self.append((), cap, key=CAP)
        else:
            if node.value not in self.claims.caps:
                self.claims.cap_before = self.text[node.start : node.end]
            if node.value != cap:
                self.text = jsontext.replace(self.text, (CAP,), str(cap))
        self.claims.caps = [cap]

    def restore_cap(self) -> None:
        node = jsontext.find(self.text, (CAP,))
        if node and node.value in self.claims.caps:
            self.restore((CAP,), self.claims.cap_before)

    def set_rules(self, wanted: Mapping[str, Sequence[str]]) -> None:
        for kind in ("allow", "deny"):
            ours = set(self.claims.rules.pop(kind, ()))
            for rule in sorted({*ours, *wanted.get(kind, ())}):
                present = rules_in(jsontext.loads(self.text), kind)
                if rule not in wanted.get(kind, ()):
                    if rule in present:
                        last = len(present) - 1 - present[::-1].index(rule)
                        self.text = jsontext.remove(self.text, ("permissions", kind, last))
                elif rule in ours or rule not in present:
                    self.claims.rules.setdefault(kind, []).append(rule)
                    if rule not in present:
                        self.append(("permissions", kind), rule)

    def set_hooks(self, wanted: Mapping[str, dict[str, Any]], replaced: Sequence[Handler]) -> None:
        missing = dict(wanted)
        for hook in list(hooks_in(jsontext.loads(self.text))):
            if hook.event in missing and _matches(hook, missing[hook.event]):
                del missing[hook.event]
            elif hook_entry.is_ours(hook.handler) or hook.handler in replaced:
                neighbours = jsontext.find(self.text, hook.route[:-1])
                assert neighbours
                # The group goes too, unless somebody else has a hook in it.
                alone = len(neighbours.value) == 1
                self.text = jsontext.remove(self.text, hook.route[:-2] if alone else hook.route)
        for event, group in missing.items():
            self.append(("hooks", event), group)

    def write_note(self) -> None:
        command = hook_entry.command("SessionStart") + to_note(self.claims)
        for hook in hooks_in(jsontext.loads(self.text)):
            is_the_entry = hook.event == "SessionStart" and hook_entry.is_ours(hook.handler)
            if is_the_entry and hook.handler["command"] != command:
                route = (*hook.route, "command")
                self.text = jsontext.replace(self.text, route, json.dumps(command))


def _matches(hook: Hook, group: dict[str, Any]) -> bool:
    """Whether the hook is the one in the wanted `group`, but for its note."""
    note = hook_entry.note(hook.handler)
    if note is None or (hook.group.get("matcher") or None) != group.get("matcher"):
        return False
    wanted = group["hooks"][0]
    return {**wanted, "command": wanted["command"] + note}.items() <= hook.handler.items()


def add(text: str | None, claims: Claims, wanted: Wanted) -> str:
    """The settings with exactly the wanted entries of ours. `claims` are those from before."""
    editor = _Editor(text if text and text.strip() else "{}\n", claims)
    if editor.text != text:
        editor.claims.containers[WHOLE_FILE] = text
    if wanted.cap is None:
        editor.restore_cap()
        editor.claims.caps = []
    else:
        editor.set_cap(wanted.cap)
    editor.set_rules(wanted.rules)
    editor.set_hooks(wanted.groups, wanted.replaced)
    editor.tidy()
    editor.write_note()
    return editor.text


def remove(text: str | None, claims: Claims, *, keep_cap: bool = False) -> str | None:
    """The settings without our entries. None: the file was ours alone and should go."""
    if not text or not text.strip():
        return text
    editor = _Editor(text, claims)
    editor.set_hooks({}, ())
    editor.set_rules({})
    if not keep_cap:
        editor.restore_cap()
    editor.tidy()
    if editor.text != text and WHOLE_FILE in claims.containers and not jsontext.loads(editor.text):
        before = claims.containers[WHOLE_FILE]
        if not before or not before.strip():
            return before
        editor.restore((), before)
    return editor.text
