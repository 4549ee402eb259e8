"""Every finding's code, with its level, its message and its remedy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

Level = Literal["error", "warning"]


@dataclass(frozen=True)
class Finding:
    level: Level
    code: str
    subject: str  # The file, where there is one.
    message: str
    remedy: str


class Wording(NamedTuple):
    level: Level
    message: str
    remedy: str


def warning(message: str, remedy: str) -> Wording:
    return Wording("warning", message, remedy)


def _skipped(reason: str, remedy: str) -> Wording:
    return warning(f"Claude Code skips this file: {reason}.", remedy)


CODES = {
    "unreadable": _skipped("it cannot be read", "Check its permissions."),
    "unreadable/folder": warning(
        "Claude Code finds nothing in this folder: it cannot be read.", "Check its permissions."
    ),
    "not-a-file": _skipped(
        "it is a folder, a pipe or a device", "Replace it with a Markdown file."
    ),
    "file-too-large": _skipped(
        "it is over the size limit of about 1 MB", "Move reference material into files beside it."
    ),
    "frontmatter-too-large": _skipped(
        "its frontmatter is over 64 KiB", "Move that text into the body."
    ),
    "yaml-cycle": _skipped("a YAML alias in it refers to itself", "Remove that alias."),
    "bad-name": _skipped(
        "its name holds `<`, `>`, an invisible character, or a stray space or colon",
        "Rename it, with letters, digits and hyphens.",
    ),
    "reserved-name": _skipped(
        "its name is reserved for skills synced from claude.ai", "Rename it."
    ),
    "link-leaves-plugin": _skipped("it is a link out of its plugin", "Copy it into the plugin."),
    "dead-link": warning(
        "This link leads nowhere, or back to itself, so Claude Code skips it.",
        "Point it at its target, or delete it.",
    ),
    "folder-too-deep": warning("tss reads commands at most {limit} folders deep.", "Move them up."),
    "plugin-not-loaded": warning("Claude Code does not load this plugin: {reason}.", "{remedy}"),
}


def finding(key: str, subject: str, **details: object) -> Finding:
    """The finding for a row of CODES. `details` fill in its message and remedy."""
    level, message, remedy = CODES[key]
    code = key.partition("/")[0]
    return Finding(level, code, subject, message.format(**details), remedy.format(**details))
