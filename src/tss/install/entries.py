"""What tss puts into settings.json and takes out again. Text in, text out."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tss.install import jsontext
from tss.install.jsontext import Route

CAP = "skillListingMaxDescChars"
ALLOW_BASH = "Bash(tss-search *)"
ALLOW_POWERSHELL = "PowerShell(tss-search *)"
DENY_LISTING = "Skill"
_STARTS = ("startup", "resume", "clear", "compact")

# Entries are known by their command, because 2.1.144 drops marker keys when it rewrites the file.
# Any config folder counts, so that an entry left from a moved home is replaced.
_OUR_COMMAND = re.compile(r"""skill-tools[/\\]bin[/\\]tss-hook(\.py)?["']?$""")
_NODE_COMMAND = re.compile(r"""skill-tools[/\\][^\s"']+\.mjs\b""")


@dataclass(frozen=True)
class Wanted:
    cap: int | None
    rules: Mapping[str, Sequence[str]]  # "allow" or "deny" -> rules.
    groups: Mapping[str, dict[str, Any]]  # Event -> a matcher group with our one handler.


@dataclass
class Claims:
    """Which parts of the file are ours, and what was there before them."""

    caps: list[float] = field(default_factory=list)  # Two while a change of cap is under way.
    cap_before: str | None = None  # As it was written. None: there was no cap.
    rules: dict[str, list[str]] = field(default_factory=dict)
    # Containers that were empty (their text) or absent (None), by route. "" is the whole file.
    containers: dict[str, str | None] = field(default_factory=dict)

    def covering(self, earlier: Claims) -> Claims:
        """Claims that hold whether or not the edit from `earlier` to these is ever written."""
        return Claims(
            sorted({*earlier.caps, *self.caps}),
            self.cap_before,
            {
                kind: sorted({*earlier.rules.get(kind, ()), *self.rules.get(kind, ())})
                for kind in {**earlier.rules, **self.rules}
            },
            {**earlier.containers, **self.containers},
        )


def _handlers(values: Any) -> Iterator[tuple[Route, dict[str, Any], dict[str, Any]]]:
    """(route, group, handler) of each hook, last first, so that removing one moves no other."""

    def objects(items: object) -> list[tuple[int, Any]]:
        numbered = enumerate(items) if isinstance(items, list) else ()
        return [(i, item) for i, item in numbered if isinstance(item, dict)][::-1]

    hooks = values.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for i, group in objects(groups):
            for j, handler in objects(group.get("hooks")):
                yield ("hooks", event, i, "hooks", j), group, handler


def command_line(handler: dict[str, Any]) -> list[str]:
    arguments = handler.get("args")
    words = [handler.get("command"), *(arguments if isinstance(arguments, list) else ())]
    return [word for word in words if isinstance(word, str)]


def _is_ours(handler: dict[str, Any]) -> bool:
    return any(_OUR_COMMAND.search(word) for word in command_line(handler))


def _is_nodes(route: Route, handler: dict[str, Any]) -> bool:
    return route[1] == "SessionStart" and any(map(_NODE_COMMAND.search, command_line(handler)))


def our_hooks(values: Any) -> dict[str, dict[str, Any]]:
    """Event -> our handler."""
    return {str(route[1]): handler for route, _, handler in _handlers(values) if _is_ours(handler)}


def starts_without_pointer(values: Any) -> list[str]:
    """The kinds of session start that a matcher put on our hook leaves out."""
    matchers = [
        str(group.get("matcher") or "*")
        for route, group, handler in _handlers(values)
        if route[1] == "SessionStart" and _is_ours(handler)
    ]
    if not matchers or any("*" in matcher for matcher in matchers):
        return []
    return [start for start in _STARTS if start not in "|".join(matchers)]


def has_node_hook(values: Any) -> bool:
    """Whether the Node tool, dnh33/toolsearch-for-skills, is installed."""
    return any(_is_nodes(route, handler) for route, _, handler in _handlers(values))


def rules_in(values: Any, kind: str) -> list[Any]:
    permissions = values.get("permissions")
    rules = permissions.get(kind) if isinstance(permissions, dict) else None
    return rules if isinstance(rules, list) else []


def presumed_claims(values: Any, *, take_over: bool) -> Claims:
    """What is ours when there is no receipt.

    A cap beside our hook, or the Node tool's, came with it and must go with it. A deny rule may
    be the user's own protection, so it is never presumed.
    """
    claims = Claims()
    routes = [
        route
        for route, _, handler in _handlers(values)
        if _is_ours(handler) or (take_over and _is_nodes(route, handler))
    ]
    if routes:
        claims.caps = [values[CAP]] if type(values.get(CAP)) is float else []
        claims.containers = dict.fromkeys(["hooks", *(f"hooks/{route[1]}" for route in routes)])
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

    def set_hooks(self, wanted: Mapping[str, dict[str, Any]]) -> None:
        missing = dict(wanted)
        for route, group, handler in list(_handlers(jsontext.loads(self.text))):
            event = str(route[1])
            if event in missing and _matches(group, handler, missing[event]):
                del missing[event]
            elif _is_ours(handler) or (wanted and _is_nodes(route, handler)):
                neighbours = jsontext.find(self.text, route[:-1])
                assert neighbours
                # The group goes too, unless somebody else has a hook in it.
                alone = len(neighbours.value) == 1
                self.text = jsontext.remove(self.text, route[:-2] if alone else route)
        for event, group in missing.items():
            self.append(("hooks", event), group)


def _matches(group: dict[str, Any], handler: dict[str, Any], wanted: dict[str, Any]) -> bool:
    return (group.get("matcher") or None) == wanted.get("matcher") and all(
        handler.get(key) == value for key, value in wanted["hooks"][0].items()
    )


def add(text: str | None, claims: Claims, wanted: Wanted) -> tuple[str, Claims]:
    """The settings with exactly the wanted entries of ours, and the claims that go with them."""
    editor = _Editor(text if text and text.strip() else "{}\n", claims)
    if editor.text != text:
        editor.claims.containers[""] = text
    if wanted.cap is None:
        editor.restore_cap()
        editor.claims.caps = []
    else:
        editor.set_cap(wanted.cap)
    editor.set_rules(wanted.rules)
    editor.set_hooks(wanted.groups)
    editor.tidy()
    return editor.text, editor.claims


def remove(text: str | None, claims: Claims, *, keep_cap: bool = False) -> str | None:
    """The settings without our entries. None: the file was ours alone and should go."""
    if not text or not text.strip():
        return text
    editor = _Editor(text, claims)
    editor.set_hooks({})
    editor.set_rules({})
    if not keep_cap:
        editor.restore_cap()
    editor.tidy()
    if editor.text != text and "" in claims.containers and not jsontext.loads(editor.text):
        before = claims.containers[""]
        if not before or not before.strip():
            return before
        editor.restore((), before)
    return editor.text
