"""Running the installed programs as Claude Code would, to see whether they work."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable
from typing import Any

from tss.paths import Place
from tss.text import flatten, shorten

# The first search of a large collection may have to rebuild the cache.
TIMEOUT_S = 120


def _problem(
    place: Place, command: list[str], is_right: Callable[[Any], object], stdin: str = ""
) -> str:
    # Inside a conversation these would aim the test at that conversation's files.
    dropped = ("CLAUDE_ENV_FILE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PROJECT_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    environment["TSS_SELF_TEST"] = "1"
    try:
        done = subprocess.run(
            command,
            input=stdin.encode(),
            env=environment,
            cwd=place.cwd,
            capture_output=True,
            timeout=TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {TIMEOUT_S} seconds"
    except OSError as error:
        return f"{place.short(command[0])}: {error.strerror}"
    try:
        if done.returncode == 0 and is_right(done.stdout):
            return ""
    except (ValueError, LookupError, TypeError):
        pass
    lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
    # A traceback's cause is its last line, and any other message's is its first.
    said = [*lines[-1:]] if any(line.startswith("Traceback") for line in lines) else lines[:1]
    return shorten(flatten("".join(said)), 300) or f"no output, exit code {done.returncode}"


def hook_problem(place: Place, command: list[str]) -> str:
    """Why the hook gives no pointer at session start, or ""."""
    event = {
        "hook_event_name": "SessionStart",
        "source": "startup",
        "session_id": "tss-self-test",
        "cwd": place.cwd,
    }

    def has_pointer(output: bytes) -> object:
        return json.loads(output)["hookSpecificOutput"]["additionalContext"]

    return _problem(place, command, has_pointer, json.dumps(event))


def search_problem(place: Place, command: list[str]) -> str:
    """Why a search fails, or ""."""

    def has_results(output: bytes) -> bool:
        return isinstance(json.loads(output)["results"], list)

    return _problem(place, [*command, "--json", "create a document"], has_results)


def command_problem(place: Place, command: list[str]) -> str:
    """Why `tss` does not start, or ""."""
    return _problem(place, [*command, "--help"], bool)
