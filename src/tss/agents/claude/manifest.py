"""Whether Claude Code (2.1.358) accepts a plugin's manifest and its entry in a catalogue."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

MANIFEST = os.path.join(".claude-plugin", "plugin.json")
CATALOGUE = os.path.join(".claude-plugin", "marketplace.json")

# With `strict: false`, an entry that has one of these may not also have a plugin.json.
COMPONENTS = ("commands", "agents", "skills", "hooks", "outputStyles", "themes")

Check = Callable[[Any], bool]


def as_list(value: Any) -> list[Any]:
    """For the keys that take one item or a list of them."""
    return [] if value is None else value if isinstance(value, list) else [value]


def _is(kind: type) -> Check:
    return lambda value: isinstance(value, kind)


def _path(value: object, ending: str | tuple[str, ...] = "") -> bool:
    return isinstance(value, str) and value.startswith("./") and value.endswith(ending)


def _each(check: Check) -> Check:
    return lambda value: value is not None and all(map(check, as_list(value)))


def _command(value: object) -> bool:
    if not isinstance(value, dict) or ("source" in value) == ("content" in value):
        return False
    texts = (value.get(key, "") for key in ("content", "description", "argumentHint"))
    return _path(value.get("source", "./")) and all(isinstance(text, str) for text in texts)


def _commands(value: object) -> bool:
    return all(map(_command, value.values())) if isinstance(value, dict) else _each(_path)(value)


def _dependency(value: object) -> bool:
    name = value.get("name") if isinstance(value, dict) else value
    return isinstance(name, str) and name != ""


def _inline_or_file(value: object) -> bool:
    return isinstance(value, dict) or _path(value, ".json")


def _server(value: object) -> bool:
    return _inline_or_file(value) or (isinstance(value, str) and value.endswith((".mcpb", ".dxt")))


_TEXT = (_is(str), "text")
_LIST = (_is(list), "a list")
_PERSON: tuple[Check, str] = (
    lambda value: isinstance(value, dict) and bool(value.get("name")),
    "an object with a `name`",
)
_PATHS = "a path that starts with `./`, or a list of them"
_CONFIGURATION = "an object, or the path of a JSON file that starts with `./`"
_MANIFEST_RULES: dict[str, tuple[Check, str]] = {
    "version": _TEXT,
    "skills": (_each(lambda value: value == "." or _path(value)), _PATHS),
    "commands": (_commands, f"{_PATHS}, or a map of commands with `source` or `content`"),
    "agents": (_each(lambda value: _path(value, ".md")), f"{_PATHS}, each a `.md` file"),
    "outputStyles": (_each(_path), _PATHS),
    "hooks": (_each(_inline_or_file), _CONFIGURATION),
    "lspServers": (_each(_inline_or_file), _CONFIGURATION),
    "mcpServers": (_each(_server), _CONFIGURATION),
    "userConfig": (_is(dict), "an object"),
    "dependencies": (lambda v: isinstance(v, list) and all(map(_dependency, v)), "a list of names"),
}
# Claude Code forgives these in a manifest, and not in a catalogue.
_ENTRY_RULES: dict[str, tuple[Check, str]] = {
    **_MANIFEST_RULES,
    **dict.fromkeys(("description", "homepage", "repository", "license", "category"), _TEXT),
    **dict.fromkeys(("keywords", "tags"), _LIST),
    "author": _PERSON,
    "strict": (_is(bool), "true or false"),
}


def _fault(value: object, rules: dict[str, tuple[Check, str]]) -> str:
    if not isinstance(value, dict):
        return "it is not a JSON object"
    name = value.get("name")
    if not isinstance(name, str) or not name or " " in name:
        return "`name` must be text without spaces"
    for key, (check, wanted) in rules.items():
        if key in value and not check(value[key]):
            return f"`{key}` must be {wanted}"
    return ""


def manifest_fault(manifest: object) -> str:
    """Why Claude Code refuses this plugin.json, or ""."""
    return _fault(manifest, _MANIFEST_RULES)


def catalogue_fault(catalogue: dict[str, Any]) -> str:
    """Why Claude Code refuses this marketplace.json as a whole, or ""."""
    needed = {"owner": _PERSON, "plugins": _LIST}
    return _fault({**dict.fromkeys(needed), **catalogue}, needed)


def entry_fault(entry: dict[str, Any]) -> str:
    """Why Claude Code refuses this entry of a marketplace.json, or ""."""
    source = entry.get("source")
    if not (isinstance(source, dict) or source == "." or _path(source)):
        return "`source` must be a path that starts with `./`, or an object"
    return _fault(entry, _ENTRY_RULES)
