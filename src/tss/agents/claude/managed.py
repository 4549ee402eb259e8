"""Where an organisation's settings come from, and in which order Claude Code ranks them.

Files and `--managed-settings` were tried on 2.1.358. The rest follows Claude Code's docs.
"""

from __future__ import annotations

import json
import os
import sys
from typing import NamedTuple

from tss.agents.claude.disk import Disk
from tss.place import Place

REGISTRY_KEY = r"SOFTWARE\Policies\ClaudeCode"
PREFERENCES_FOLDER = "/Library/Managed Preferences"
# With one of these set, Claude Code takes no settings from claude.ai.
PROVIDER_VARIABLES = (
    "ANTHROPIC_BASE_URL",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
)
_PLIST = "com.anthropic.claudecode.plist"


class Document(NamedTuple):
    """Settings as JSON, not yet parsed."""

    path: str  # A file, a registry key or a flag.
    content: bytes
    unreadable: str = ""  # The system's reason.


def read_documents(paths: list[str], disk: Disk) -> list[Document]:
    """Those of the files that exist."""
    documents = []
    for path in paths:
        try:
            content = disk.read(path)
        except OSError as error:
            documents.append(Document(path, b"", error.strerror or str(error)))
            continue
        if content is not None:
            documents.append(Document(path, content))
    return documents


def admin_sources(place: Place, folder: str, disk: Disk) -> list[list[Document]]:
    """The sources that only an administrator can write, highest rank first."""
    return [
        _from_server(place, disk),
        _from_registry("HKEY_LOCAL_MACHINE") + _from_profile(disk),
        _from_files(folder, disk),
    ]


def fallback_sources(place: Place) -> list[list[Document]]:
    """The sources that count only where no administrator has set anything."""
    return [_from_registry("HKEY_CURRENT_USER")]


def _from_server(place: Place, disk: Disk) -> list[Document]:
    """Claude Code's copy of the settings from claude.ai, which other providers do not get."""
    if any(os.environ.get(name) for name in PROVIDER_VARIABLES):
        return []
    return read_documents([os.path.join(place.config, "remote-settings.json")], disk)


def _from_files(folder: str, disk: Disk) -> list[Document]:
    if not disk.exists(folder):
        return []
    paths = [os.path.join(folder, "managed-settings.json")]
    for entry in disk.entries(os.path.join(folder, "managed-settings.d")):
        if entry.name.endswith(".json") and not entry.name.startswith("."):
            paths.append(entry.path)
    return read_documents(paths, disk)


def _from_profile(disk: Disk) -> list[Document]:
    """A macOS configuration profile. One for this user replaces the one for the device."""
    if not disk.exists(PREFERENCES_FOLDER):
        return []
    import getpass
    import plistlib
    from xml.parsers.expat import ExpatError

    folders = (os.path.join(PREFERENCES_FOLDER, getpass.getuser()), PREFERENCES_FOLDER)
    for plist in read_documents([os.path.join(folder, _PLIST) for folder in folders], disk):
        try:
            values = plistlib.loads(plist.content)
        except (ValueError, ExpatError):
            return [plist._replace(unreadable=plist.unreadable or "not a property list")]
        return [Document(plist.path, json.dumps(values, default=str).encode())]
    return []


def _from_registry(hive: str) -> list[Document]:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(getattr(winreg, hive), REGISTRY_KEY) as key:
                text, _ = winreg.QueryValueEx(key, "Settings")
        except OSError:
            return []
        return [Document(rf"{hive}\{REGISTRY_KEY}", str(text).encode("utf-8", "replace"))]
    return []
