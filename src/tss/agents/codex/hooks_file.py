"""tss's entries in hooks.json, and whether the user has trusted them. tss never grants trust."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from contextlib import suppress
from functools import cache
from typing import Any

from tss.agents.codex.toml import settings_of
from tss.common.lightjson import as_object
from tss.common.stamps import stamp
from tss.install import jsontext, splice, user_file
from tss.install.fetch import on_path
from tss.install.job import Install, Uninstall
from tss.install.receipt import Undo
from tss.install.splice import Handler, Hook, Splice
from tss.install.user_file import Edit, FileEdit, UserFile
from tss.place import Place

# Trust is given to a definition. Any change here would have every user trust the hooks again.
_COMMAND = (
    """/bin/sh -c '"${CODEX_HOME:-$HOME/.codex}/skill-tools/bin/tss-hook" --for codex; true'"""
)
_WHOLE = {"timeout": 20, "additionalContextLimit": 0}  # Or Codex cuts the text at 10,000 bytes.
EVENTS: dict[str, dict[str, int]] = {
    "SessionStart": _WHOLE,
    "SubagentStart": _WHOLE,
    "UserPromptSubmit": {"timeout": 5},
    "PostToolUse": {"timeout": 5},
}
_ASK_LIMIT_S = 20


class HooksFile(FileEdit):
    file_name = "hooks.json"

    def add(self, job: Install, file: UserFile, undo: Undo) -> Edit:
        splice.require_kinds(file, {("hooks",): dict, **{("hooks", e): list for e in EVENTS}})
        command = _COMMAND
        if os.name == "nt":
            script = os.path.join(job.place.bin, "tss-hook.ps1")
            command = f'powershell -NoProfile -ExecutionPolicy Bypass -File "{script}" --for codex'
        groups: dict[str, Any] = {
            event: {"hooks": [{"type": "command", "command": command, **fields}]}
            for event, fields in EVENTS.items()
        }
        groups["PostToolUse"]["matcher"] = "Bash"
        edit = Splice(file.text, undo)
        edit.set_hooks(groups, _is_ours)
        return Edit(edit.result(), edit.containers)

    def remove(self, job: Uninstall, file: UserFile, undo: Undo) -> str | None:
        """Trust goes by a hook's position. So before a trusted hook, our group stays, empty."""
        edit, settings = Splice(file.text, undo), settings_of(job.place)
        hooks = list(splice.hooks_in(splice.values_of(file)))
        trusted = [
            h for h in hooks if not _is_ours(h.handler) and trust_keys(job.place, settings, h)
        ]
        for hook in hooks:
            later = [
                other for other in trusted if other.event == hook.event and other.route > hook.route
            ]
            if later and _is_ours(hook.handler):
                edit.text = jsontext.remove(edit.text, hook.route)
        edit.set_hooks({}, _is_ours)
        return edit.result()


def _is_ours(handler: Handler) -> bool:
    command = str(handler.get("command"))
    return "tss-hook" in command and " --for codex" in command


def path_in(place: Place) -> str:
    return os.path.join(place.config, HooksFile.file_name)


def our_hooks(place: Place) -> list[Hook]:
    """A broken file raises TssError."""
    values = splice.values_of(user_file.read(place, path_in(place)))
    return [hook for hook in splice.hooks_in(values) if _is_ours(hook.handler)]


def trust_keys(place: Place, settings: Any, hook: Hook) -> list[str]:
    """Its entries under `[hooks.state]`, such as `/path/hooks.json:session_start:0:0`."""
    position = [hook.event.lower(), str(hook.route[2]), str(hook.route[4])]
    keys = []
    for key in as_object(as_object(settings.get("hooks")).get("state")):
        path, *rest = key.rsplit(":", 3)
        is_this_file = os.path.realpath(os.path.dirname(path)) == os.path.realpath(place.config)
        if is_this_file and [part.replace("_", "") for part in rest] == position:
            keys += [key] if path.endswith(HooksFile.file_name) else []
    return keys


def skipped_events(place: Place) -> list[str] | None:
    """Those for which Codex would not run tss's hook. None if Codex has to be asked, and cannot."""
    settings = settings_of(place)
    if not any(trust_keys(place, settings, hook) for hook in our_hooks(place)):
        return list(EVENTS)
    hooks = _hooks_by_codex(place.cwd, stamp(path_in(place)))
    if hooks is None:
        return None
    runs = [h for h in hooks if h["enabled"] and h["trustStatus"] in ("trusted", "managed")]
    events = {hook["eventName"].lower() for hook in runs if _is_ours(hook)}
    return [event for event in EVENTS if event.lower() not in events]


@cache
def _hooks_by_codex(cwd: str, _stamp: int) -> list[dict[str, Any]] | None:
    """The app server's `hooks/list`. It is asked once for each version of hooks.json."""
    calls = {
        "initialize": {"clientInfo": {"name": "tss", "version": "1"}},
        "hooks/list": {"cwds": [cwd]},
    }
    program = on_path("codex") or ""
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with suppress(OSError, ValueError, LookupError, TypeError, StopIteration):
        server = subprocess.Popen([program, "app-server"], stdin=pipe, stdout=pipe, stderr=quiet)
        assert server.stdin
        assert server.stdout
        timer = threading.Timer(_ASK_LIMIT_S, server.terminate)
        timer.start()
        try:
            for method, parameters in calls.items():
                call = {"id": method, "method": method, "params": parameters}
                os.write(server.stdin.fileno(), json.dumps(call).encode() + b"\n")
                reply = next(r for r in map(json.loads, server.stdout) if r.get("id") == method)
            return list(reply["result"]["data"][0]["hooks"])
        finally:
            timer.cancel()
            server.terminate()
            server.communicate()
    return None
