"""The hook entries in settings.json: what they say, and how to tell them from anyone else's.

Settings travel to other homes, profiles and platforms, so an entry names no path of this machine.
It is one line that is valid both for sh, which Claude Code uses where there is one, and for
PowerShell, which it uses on Windows without Git Bash. A comment ends it, with MARKER and a note.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from typing import Any

from tss.install.fetch import on_path
from tss.install.library import TEMPLATES

Handler = dict[str, Any]

MARKER = " # toolsearch-for-skills"

_MISSING = json.dumps(
    {
        "systemMessage": "tss is in your settings but not installed here, so there is no skill "
        "search. In a clone of toolsearch-for-skills, run python3 install.py or uninstall.py."
    }
)

# To sh, `<#` is inside quotes. To PowerShell it begins a comment, which hides the part for sh.
_SH_BEGINS = r"echo tss \`' <#' >/dev/null"
_SH = (
    # Claude Code blocks the prompt on exit 2, which is how sh reports a damaged script.
    "trap 'exit 0' EXIT",
    'h="${CLAUDE_CONFIG_DIR:-${USERPROFILE:-$HOME}/.claude}/skill-tools/bin/tss-hook"',
    # A profile that shares the settings, and has no install, runs that of another profile.
    '[ -f "$h" ] || { h=$(command -p readlink ~/.local/bin/tss-search)',
    'h="${h%/skill-tools/*}/skill-tools/bin/tss-hook"; }',
    # Sourced, to save starting a second shell. It ends with `exit`.
    '[ -f "$h" ] && command . "$h"',
)
_SH_IF_MISSING = f"""read -r e; case $e in *'"compact"'*) ;; *) echo '{_MISSING}';; esac"""
# To sh, the rest of the line is a comment.
_POWERSHELL_BEGINS = "exit #> >$null"
_POWERSHELL = (
    "$h = $env:CLAUDE_CONFIG_DIR",
    "if (!$h) { $h = $HOME + '/.claude' }",
    "$h += '/skill-tools/bin/tss-hook.ps1'",
    "if ([IO.File]::Exists($h)) { & $h; exit 0 }",
)
_POWERSHELL_IF_MISSING = (
    f"""if ([Console]::In.ReadLine() -notmatch '"compact"') {{ '{_MISSING}' }}"""
)

# The first release's entries ran the launcher by its path.
_LAUNCHER = re.compile(r"(^|[/\\])skill-tools[/\\]bin[/\\]tss-hook(\.py)?$")


def command(event: str) -> str:
    """Only the start of a conversation reports a missing install, so that it is said once."""
    sh, powershell = [_SH_BEGINS, *_SH], [_POWERSHELL_BEGINS, *_POWERSHELL]
    if event == "SessionStart":
        sh.append(_SH_IF_MISSING)
        powershell.append(_POWERSHELL_IF_MISSING)
    return "; ".join([*sh, *powershell]) + MARKER


def events() -> dict[str, dict[str, Any]]:
    """The events that run the hook, with each one's timeout and matcher."""
    return dict(json.loads((TEMPLATES / "hooks.json").read_bytes())["events"])


def groups() -> dict[str, dict[str, Any]]:
    """Event -> a matcher group with our one handler."""
    found = {}
    for event, group in events().items():
        handler = {"type": "command", "command": command(event), "timeout": group.pop("timeout")}
        found[event] = {**group, "hooks": [handler]}
    return found


def words(handler: Handler) -> list[str]:
    """The program and its arguments. With `args` there is no shell (2.1.139 and later)."""
    program, arguments = handler.get("command"), handler.get("args")
    if not isinstance(program, str):
        return []
    if isinstance(arguments, list):
        return [program, *map(str, arguments)]
    lexer = shlex.shlex(program, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        return []


def note(handler: Handler) -> str | None:
    """What follows MARKER, or None for an entry that is not of today's form."""
    line = handler.get("command")
    if isinstance(line, str) and line.startswith(_SH_BEGINS) and MARKER in line:
        return line.partition(MARKER)[2]
    return None


def is_ours(handler: Handler) -> bool:
    """Known by the command, because 2.1.144 drops unknown keys when it rewrites the file."""
    if note(handler) is not None:
        return True
    found = words(handler)
    runs_only_the_launcher = len(found) == 1 or found[1:4] == ["-I", "-S", "-c"]
    return runs_only_the_launcher and bool(_LAUNCHER.search(found[-1]))


def as_the_host_runs_it(handler: Handler) -> list[str]:
    if "args" in handler:
        return words(handler)
    if os.name != "nt":
        return ["/bin/sh", "-c", handler["command"]]
    if bash := _git_bash():
        return [bash, "-c", handler["command"]]
    powershell = on_path("pwsh") or on_path("powershell") or "powershell.exe"
    options = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command"]
    return [powershell, *options, handler["command"]]


def _git_bash() -> str:
    candidates = [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", "")]
    if git := on_path("git"):
        candidates.append(os.path.join(os.path.dirname(os.path.dirname(git)), "bin", "bash.exe"))
    return next(filter(os.path.isfile, candidates), "")
