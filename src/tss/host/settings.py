"""Claude Code's settings files: their encodings, their precedence, and which ones it ignores."""

from __future__ import annotations

import codecs
import json
import os
import sys
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, NoReturn

from tss.common.stamps import Watch
from tss.host import settings_schema
from tss.host.disk import Disk
from tss.host.place import Place
from tss.host.project import git_root, main_checkout

Scope = Literal["user", "project", "local", "managed"]

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Layer(NamedTuple):
    scope: Scope
    path: str
    values: dict[str, Any]  # Empty when the file is rejected.
    rejected: str = ""  # Why the host ignores the whole file.


def managed_dir() -> str:
    """Where an administrator's settings and skills live."""
    folders = {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": r"C:\Program Files\ClaudeCode",
    }
    return folders.get(sys.platform, "/etc/claude-code")


def decode(content: bytes) -> tuple[str, str]:
    """The text without its byte order mark, and its codec.

    The mark, if there was one, plus `text.encode(codec)` is `content` again. Bytes that are not
    Unicode are read as Latin-1, which keeps them and the JSON around them.
    """
    mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
    codec = _MARKS.get(mark, "utf-8")
    try:
        return content[len(mark) :].decode(codec), codec
    except UnicodeDecodeError:
        return content[len(mark) :].decode("latin-1"), "latin-1"


def rejection(value: object) -> str:
    """Why the host would ignore a whole settings file with this value, or ""."""
    if not isinstance(value, dict):
        return "it is not a JSON object"
    return settings_schema.fault(value)


def parse(content: bytes) -> tuple[dict[str, Any], str]:
    """The values that the host takes from a settings file, and why it takes none."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(constant)

    text, codec = decode(content)
    if codec == "utf-16-be":
        return {}, "it is saved as big-endian UTF-16"
    try:
        value = json.loads(text, parse_constant=refuse) if text.strip() else {}
    except json.JSONDecodeError as error:
        return {}, f"it is not valid JSON (line {error.lineno}, column {error.colno})"
    except (ValueError, RecursionError):
        return {}, "it is not valid JSON"
    reason = rejection(value)
    return ({}, reason) if reason else (value, "")


def _layer_paths(place: Place, disk: Disk) -> list[tuple[Scope, str]]:
    root = main_checkout(git_root(place.cwd, disk), disk)
    paths: list[tuple[Scope, str]] = [
        ("user", place.settings),
        ("project", os.path.join(place.cwd, ".claude", "settings.json")),
        ("local", os.path.join(place.cwd, ".claude", "settings.local.json")),
    ]
    if root and root != place.home:
        paths.append(("local", os.path.join(root, ".claude", "settings.local.json")))
    if disk.exists(managed_dir()):
        paths.append(("managed", os.path.join(managed_dir(), "managed-settings.json")))
        for entry in disk.entries(os.path.join(managed_dir(), "managed-settings.d")):
            if entry.name.endswith(".json") and not entry.name.startswith("."):
                paths.append(("managed", entry.path))
    return paths


def _read(paths: Sequence[tuple[Scope, str]], disk: Disk) -> list[Layer]:
    layers: list[Layer] = []
    for scope, path in paths:
        if any(layer.path == path for layer in layers):
            continue
        try:
            content = disk.read(path)
        except OSError as error:
            layers.append(Layer(scope, path, {}, f"it cannot be read ({error.strerror})"))
            continue
        if content is not None:
            layers.append(Layer(scope, path, *parse(content)))
    return layers


def read_layers(place: Place, watch: Watch | None = None) -> list[Layer]:
    """The settings files that exist for the working folder, lowest precedence first."""
    disk = Disk(watch)
    return _read(_layer_paths(place, disk), disk)


def plugins_enabled_by(extra_dirs: Sequence[str], disk: Disk) -> dict[str, Any]:
    """All that the host takes from the settings of `--add-dir` folders."""
    names = ("settings.json", "settings.local.json")
    paths = [os.path.join(extra, ".claude", name) for extra in extra_dirs for name in names]
    enabled = merged(_read([("project", path) for path in paths], disk), "enabledPlugins")
    return {key: value for key, value in enabled.items() if value is True}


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
    """An object such as `enabledPlugins`, which the host merges key by key."""
    values: dict[str, Any] = {}
    for layer in layers:
        if isinstance(layer.values.get(key), dict):
            values.update(layer.values[key])
    return values
