"""Claude Code's settings: the layers, their precedence, and what it ignores in them."""

from __future__ import annotations

import codecs
import json
import os
import sys
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, NoReturn

from tss.agents.claude import managed, settings_schema
from tss.agents.claude.disk import Disk
from tss.agents.claude.managed import Document, read_documents
from tss.agents.claude.paths import VARIABLES
from tss.agents.claude.project import git_root, is_same_folder, main_checkout
from tss.common.lightjson import as_object
from tss.common.stamps import Watch
from tss.place import Place

Scope = Literal["user", "project", "local", "flag", "managed"]

DENY_FLAG = "--disallowedTools"


class Layer(NamedTuple):
    scope: Scope
    path: str  # A file, a registry key or a flag.
    values: dict[str, Any]  # Empty when the file is rejected.
    rejected: str = ""  # Why Claude Code ignores the whole file.
    # The wrong values in managed settings. Claude Code ignores these and keeps the rest.
    dropped: tuple[settings_schema.Fault, ...] = ()


def managed_dir() -> str:
    """Where an administrator's settings and skills live."""
    folders = {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": r"C:\Program Files\ClaudeCode",
    }
    return folders.get(sys.platform, "/etc/claude-code")


def encoding_fault(content: bytes) -> str:
    """Why Claude Code cannot read a settings file in this encoding, or ""."""
    codec = json.detect_encoding(content)
    if codec.startswith("utf-8") or (codec == "utf-16" and content[:2] == codecs.BOM_UTF16_LE):
        return ""
    return "it is saved as big-endian UTF-16, as UTF-16 without a byte order mark, or as UTF-32"


def _load(content: bytes) -> dict[str, Any]:
    """The JSON object in a settings file. Raises ValueError, which says what is wrong."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"it is not valid JSON (`{constant}`)")

    if fault := encoding_fault(content):
        raise ValueError(fault)
    text = content.decode(json.detect_encoding(content), "replace")
    try:
        value = json.loads(text.rstrip() or "{}", parse_constant=refuse)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"it is not valid JSON ({where})") from None
    except RecursionError:
        raise ValueError("it is not valid JSON") from None
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    return value


def layer_of(scope: Scope, document: Document) -> Layer:
    """What Claude Code takes from one file."""
    if document.unreadable:
        return Layer(scope, document.path, {}, f"it cannot be read ({document.unreadable})")
    try:
        values = _load(document.content)
    except ValueError as error:
        return Layer(scope, document.path, {}, str(error))
    faults = tuple(settings_schema.faults(values))
    if scope == "managed":
        return Layer(scope, document.path, settings_schema.salvage(values, faults), dropped=faults)
    if faults:
        return Layer(scope, document.path, {}, str(faults[0]))
    return Layer(scope, document.path, values)


def setting_sources(place: Place) -> list[str]:
    """Which of "user", "project" and "local" this run reads."""
    if is_on(place.variables.get("CLAUDE_CODE_RESTRICTED")):
        return []
    return ["user", "project", "local"]


def _file_layers(place: Place, disk: Disk) -> list[Layer]:
    files: list[tuple[Scope, str]] = [("user", place.settings)]
    own_folder = os.path.join(place.cwd, ".claude")
    if not is_same_folder(own_folder, place.config):
        files.append(("project", os.path.join(own_folder, "settings.json")))
    files.append(("local", os.path.join(own_folder, "settings.local.json")))
    root = main_checkout(git_root(place.cwd, disk), disk)
    if root and root != place.cwd and not is_same_folder(root, place.home):
        files.append(("local", os.path.join(root, ".claude", "settings.local.json")))
    return [
        layer_of(scope, document)
        for scope, path in files
        if scope in setting_sources(place)
        for document in read_documents([path], disk)
    ]


def _managed_layers(place: Place, disk: Disk) -> list[Layer]:
    """The highest source that sets anything, or every administrator's if that one asks for it."""

    def read(sources: list[list[Document]]) -> list[list[Layer]]:
        return [[layer_of("managed", document) for document in source] for source in sources]

    admin = read(managed.admin_sources(place, managed_dir(), disk))
    rejected: list[Layer] = []
    for layers in admin + read(managed.fallback_sources(place)):
        if layers in admin and effective(layers, "managedSourcesBehavior")[0] == "merge":
            return [layer for source in reversed(admin) for layer in source]
        if any(layer.values for layer in layers):
            return rejected + layers
        rejected += [layer for layer in layers if layer.rejected or layer.dropped]
    return rejected


def read_layers(place: Place, watch: Watch | None = None) -> list[Layer]:
    """The settings that apply to this folder and run, lowest precedence first."""
    disk = Disk(watch)
    return _file_layers(place, disk) + _managed_layers(place, disk)


def plugins_enabled_by(added_dirs: Sequence[str], disk: Disk) -> dict[str, Any]:
    """All that Claude Code takes from the settings of `--add-dir` folders."""
    names = ("settings.json", "settings.local.json")
    paths = [os.path.join(folder, ".claude", name) for folder in added_dirs for name in names]
    layers = [layer_of("project", document) for document in read_documents(paths, disk)]
    return {key: value for key, value in merged(layers, "enabledPlugins").items() if value is True}


def variables(place: Place, layers: Sequence[Layer]) -> dict[str, str]:
    """`place.variables`, and those under `env` in settings. A project may not set these."""
    own = [layer for layer in layers if layer.scope in ("user", "flag", "managed")]
    from_settings = {k: str(v) for k, v in merged(own, "env").items() if k in VARIABLES}
    return {**place.variables, **from_settings}


def is_on(variable: str | None) -> bool:
    return (variable or "").strip().lower() in ("1", "true", "yes", "on")


def user_layer(layers: Sequence[Layer]) -> Layer:
    """The user's own settings, which are empty when there is no file."""
    return next((layer for layer in layers if layer.scope == "user"), Layer("user", "", {}))


def effective(layers: Sequence[Layer], key: str) -> tuple[object, Layer | None]:
    """The value that wins, and the layer that sets it. (None, None) when none does."""
    for layer in reversed(layers):
        if key in layer.values:
            return layer.values[key], layer
    return None, None


def merged(layers: Sequence[Layer], key: str) -> dict[str, Any]:
    """An object such as `enabledPlugins`, which Claude Code merges key by key."""
    values: dict[str, Any] = {}
    for layer in layers:
        values.update(as_object(layer.values.get(key)))
    return values
