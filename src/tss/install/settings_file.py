"""The user's settings.json as a file: reading it strictly, backing it up and replacing it."""

from __future__ import annotations

import difflib
import errno
import json
import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

from tss.agents.claude import settings as host
from tss.agents.claude import settings_schema
from tss.common.errors import TssError
from tss.common.files import is_disk_full, read_or_none, write_atomically
from tss.install import hook_entry, jsontext
from tss.install.jsontext import Route
from tss.place import Place

LIMIT_BYTES = 16 * 2**20
_ATTEMPTS = 5
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}
# Any other key under `hooks`, such as "TODO", is skipped by the host whatever it holds.
_EVENTS = re.compile(
    "(Pre|Post)(ToolUse|Compact)|PostTool(UseFailure|Batch)|(Session|Subagent)Start|SessionEnd"
    "|(Subagent)?Stop|UserPrompt(Submit|Expansion)|PermissionRequest|Notification"
)


class Overtaken(Exception):
    """Somebody else wrote the file after we read it."""


class ReadOnlySettings(TssError):
    def __init__(self, name: str, diff: str) -> None:
        super().__init__(
            f"{name} is read-only. Nothing was changed.",
            remedy="Make it writable, or make the edit shown above wherever the file comes from. "
            "Then run the same command again.",
        )
        self.diff = diff


@dataclass(frozen=True)
class SettingsFile:
    place: Place
    content: bytes | None = None  # None: there is no file.
    text: str | None = None
    codec: str = "utf-8"

    @property
    def name(self) -> str:
        return self.place.short(self.place.settings)

    @property
    def values(self) -> Any:
        return jsontext.loads(self.text) if self.text and self.text.strip() else {}

    @property
    def writable(self) -> bool:
        """Modes count for root too: a file marked read-only is not meant to be edited."""
        target = os.path.realpath(self.place.settings)
        folder = os.path.dirname(target)
        return all(
            os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222
            for path in (target, folder)
            if os.path.exists(path)
        )

    def how_shared(self) -> str:
        """Why the file may reach other machines, or ""."""
        target = Path(self.place.settings).resolve()
        if os.path.islink(self.place.settings) or os.path.islink(self.place.config):
            return f"linked to {self.place.short(str(target))}"
        if any(os.path.lexists(folder / ".git") for folder in target.parents):
            return "under git"
        return ""

    def diff(self, text: str | None) -> str:
        def lines(source: str | None) -> list[str]:
            return re.findall(r"[^\n]*\n|[^\n]+", source or "")

        old, new = [os.devnull if side is None else self.name for side in (self.text, text)]
        return "".join(
            line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
            for line in difflib.unified_diff(lines(self.text), lines(text), old, new)
        )

    def require_writable(self, text: str | None) -> None:
        if text != self.text and not self.writable:
            raise ReadOnlySettings(self.name, self.diff(text))

    def back_up(self, state_dir: str) -> str:
        """Keep a private copy. Returns its path, or "" with no file, no folder or no room."""
        if self.content is None or not state_dir:
            return ""
        folder = backup_folder(state_dir)
        now = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        path = os.path.join(folder, f"settings-{now}-{os.urandom(2).hex()}.json")
        try:
            os.makedirs(folder, mode=0o700, exist_ok=True)
            write_atomically(path, self.content, mode=0o600)
        except OSError as error:
            if is_disk_full(error):  # Uninstall must work even so.
                return ""
            raise
        return path

    def replace(self, text: str | None) -> None:
        """Write `text` in the file's own encoding, or delete the file. Raises Overtaken."""

        def check() -> None:
            if read_or_none(self.place.settings) != self.content:
                raise Overtaken

        if text is None:
            check()
            os.unlink(os.path.realpath(self.place.settings))
            return
        content = text.encode(self.codec, _keeping_bytes(self.codec))
        try:
            write_atomically(self.place.settings, content, last_check=check)
        except OSError as error:
            # A file that is mounted by itself, as into a container, cannot be renamed over.
            fits = len(content) <= len(self.content or b"")
            if not (error.errno == errno.EBUSY or (is_disk_full(error) and fits)):
                raise
            check()
            self._overwrite(content)

    def _overwrite(self, content: bytes) -> None:
        """In place. Spaces cover the rest of the old text, so it is valid JSON until it is cut."""
        space = "  ".encode(self.codec)[len(" ".encode(self.codec)) :]  # With no byte order mark.
        padding = space * ((len(self.content or b"") - len(content)) // len(space))
        with open(self.place.settings, "r+b") as file:
            file.write(content + padding)
            file.flush()
            file.truncate(len(content))
            os.fsync(file.fileno())


# Gives the new text of a file, or None to delete it.
Edit = Callable[[SettingsFile], Optional[str]]


@dataclass(frozen=True)
class Edited:
    text: str | None
    diff: str = ""
    backup: str = ""  # Its path.


def backup_folder(state_dir: str) -> str:
    return os.path.join(state_dir, "backups")


def edit(place: Place, change: Edit, *, state_dir: str) -> Edited:
    """Apply `change` to the file as it is now, afresh if somebody else writes it meanwhile.

    Claude Code honours no lock on its settings (2.1.144, 2.1.358).
    """
    for _ in range(_ATTEMPTS):
        file = read(place)
        text = change(file)
        if text == file.text:
            return Edited(text)
        file.require_writable(text)
        backup = file.back_up(state_dir)
        try:
            file.replace(text)
        except Overtaken:
            continue
        return Edited(text, file.diff(text), backup)
    raise TssError(
        f"{file.name} keeps changing, so tss left it alone.",
        remedy="Stop whatever is writing it, then run the same command again.",
    )


def _keeping_bytes(codec: str) -> str:
    """The error handler with which bad bytes are written back as they were read."""
    return "surrogateescape" if codec.startswith("utf-8") else "surrogatepass"


def _refusal(name: str, problem: str, fix: str) -> TssError:
    return TssError(
        f"{name} {problem}. Nothing was changed.", remedy=f"{fix}, then run the same command again."
    )


def _syntax_refusal(name: str, text: str, error: json.JSONDecodeError) -> TssError:
    position, rest = error.pos, text[error.pos :]
    before = text[:position].rstrip()
    if rest[:1] in ("}", "]") and before.endswith(","):
        position = len(before) - 1  # Python 3.13 points at the comma, older ones past it.
    if re.match(r",\s*[}\]]", text[position:]):
        cause = "a trailing comma"
    elif rest.startswith(("//", "/*", "#")):
        cause = "a comment"
    elif rest.startswith(tuple("'‘’“”„«")):
        cause = 'a quote mark other than "'
    elif rest.startswith("```"):
        cause = "a Markdown code fence"
    elif "\0" in text[:4]:
        cause = "UTF-16 without a byte order mark, or UTF-32; save it as UTF-8"
    elif rest and not rest[0].isprintable():
        cause = f"the invisible character U+{ord(rest[0]):04X}"
    else:
        cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
    line, column = jsontext.line_and_column(text, position)
    problem = f"is not valid JSON (line {line}, column {column}: {cause})"
    return _refusal(name, problem, "Claude Code ignores the whole file as it is. Fix that line")


def read(place: Place) -> SettingsFile:
    """The file, which is absent, blank or a JSON object. Anything else raises TssError."""
    name = place.short(place.settings)
    try:
        status = os.stat(place.settings)
        if not stat.S_ISREG(status.st_mode):
            raise _refusal(name, "is not a regular file", "Move it away")
        if status.st_size > LIMIT_BYTES:
            raise _refusal(name, f"is larger than {LIMIT_BYTES >> 20} MiB", "Check what fills it")
        with open(place.settings, "rb") as stream:
            content = stream.read()
    except FileNotFoundError:
        return SettingsFile(place)
    except OSError as error:
        raise _refusal(name, f"cannot be read ({error.strerror})", "Fix that") from None
    codec = json.detect_encoding(content)
    try:
        text = content.decode(codec, _keeping_bytes(codec))
    except UnicodeDecodeError:
        raise _refusal(name, "is damaged UTF-16 or UTF-32", "Save it as UTF-8") from None
    file = SettingsFile(place, content, text, codec)
    try:
        values = file.values
    except json.JSONDecodeError as error:
        raise _syntax_refusal(name, text, error) from None
    except RecursionError:
        raise _refusal(name, "is nested too deeply", "Flatten it") from None
    if not isinstance(values, dict):
        raise _refusal(name, "is not a JSON object (line 1, column 1)", "Write it as { ... }")
    return file


def _expectations(values: dict[str, Any]) -> Iterator[tuple[Route, object, type]]:
    """(where, what is there, what belongs there). The caller stops at the first mismatch."""
    permissions, hooks = values.get("permissions", {}), values.get("hooks", {})
    yield ("permissions",), permissions, dict
    for kind in ("allow", "ask", "deny"):
        yield ("permissions", kind), permissions.get(kind, []), list
    yield ("hooks",), hooks, dict
    for event, groups in hooks.items():
        if not _EVENTS.fullmatch(event) or (groups is None and event not in hook_entry.events()):
            continue
        yield ("hooks", event), groups, list
        for i, group in enumerate(groups):
            yield ("hooks", event, i), group, dict
            yield ("hooks", event, i, "matcher"), group.get("matcher", ""), str
            yield ("hooks", event, i, "hooks"), group.get("hooks"), list
            for j, handler in enumerate(group["hooks"]):
                yield ("hooks", event, i, "hooks", j), handler, dict


def require_well_formed(file: SettingsFile) -> None:
    """Refuse a file that has no room for our entries, or that the host would ignore.

    2.1.144 ignores the whole file for one malformed hook entry, where 2.1.358 skips the entry.
    """
    text, values = file.text or "", file.values
    for route, value, kind in _expectations(values):
        if not isinstance(value, kind):
            node = jsontext.find(text, route) or jsontext.find(text, route[:-1])
            line, column = jsontext.line_and_column(text, node.start if node else 0)
            where = "".join(f"[{k}]" if isinstance(k, int) else f".{k}" for k in route)[1:]
            problem = f"is malformed (line {line}, column {column}: `{where}` must be "
            raise _refusal(file.name, f"{problem}{_KINDS[kind]})", "Fix that value")
    if reason := host.encoding_fault(file.content or b""):
        raise _refusal(file.name, f"is ignored by Claude Code ({reason})", "Save it as UTF-8")
    for fault in settings_schema.faults(values):
        node = jsontext.find(text, fault.route) or jsontext.find(text, fault.route[:-1])
        line, column = jsontext.line_and_column(text, node.start if node else 0)
        reason = f"line {line}, column {column}: {fault}"
        raise _refusal(file.name, f"is ignored by Claude Code ({reason})", "Fix that value")
