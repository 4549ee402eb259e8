"""Running the installed programs as an agent would, to see whether they work."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable

from tss.common.text import flatten, shorten
from tss.install.job import Setup
from tss.place import Place

# The first search of a large collection may have to rebuild the cache.
TIMEOUT_S = 120


def _cause(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
    if not lines:
        return f"no output, exit code {done.returncode}"
    return lines[-1] if any(line.startswith("Traceback") for line in lines) else lines[0]


def _problem(
    place: Place, setup: Setup, command: list[str], judge: Callable[[bytes], str], stdin: str = ""
) -> str:
    """`judge` reads the output. It returns a complaint or "", and raises if it makes no sense."""
    dropped = {"TSS_OFF", *setup.conversation_variables}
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
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {TIMEOUT_S} seconds"
    except OSError as error:
        return f"{place.short(command[0])}: {error.strerror}"
    try:
        problem = _cause(done) if done.returncode else judge(done.stdout)
    except (ValueError, LookupError, TypeError, AttributeError):
        problem = _cause(done)
    return shorten(flatten(problem), 400)


def hook_problem(place: Place, setup: Setup, command: list[str]) -> str:
    """What goes wrong at session start, or ""."""
    event = {
        "hook_event_name": "SessionStart",
        "source": "startup",
        "session_id": "tss-self-test",
        "cwd": place.cwd,
    }

    def judge(output: bytes) -> str:
        reply = json.loads(output)
        # A hook with nothing to say prints `{}`. One that has failed tells the user so.
        return str(reply.get("systemMessage", "")).removeprefix("tss: ")

    return _problem(place, setup, command, judge, json.dumps(event))


def search_problem(place: Place, setup: Setup, command: list[str]) -> str:
    """Why a search fails, or ""."""

    def judge(output: bytes) -> str:
        return "" if isinstance(json.loads(output)["results"], list) else "it gives no results"

    return _problem(place, setup, [*command, *setup.arguments, "--json", "a document"], judge)


def command_problem(place: Place, setup: Setup, command: list[str]) -> str:
    """Why `tss` does not start, or ""."""
    return _problem(place, setup, [*command, "--help"], lambda output: "")
