"""Running the pinned Claude Code CLI, offline, in a throwaway home."""

import importlib.util
import json
import os
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.home import REPO
from tests.support.scripted_api import ScriptedApi

# Read on import: the tests' own environment is emptied later.
_OVERRIDE = os.environ.get("TSS_TEST_CLAUDE")

_PROGRAM = "claude.exe" if os.name == "nt" else "claude"
OLDER_CLI = REPO / ".venv/claude-2.1.144" / _PROGRAM

MODEL_200K = "claude-haiku-4-5"
MODEL_1M = "opus"

# Settings that make the CLI list every description in full.
UNCAPPED = json.dumps({"skillListingMaxDescChars": 1_000_000, "skillListingBudgetFraction": 1})


def binary():
    """The CLI under test: TSS_TEST_CLAUDE, else the one in the pinned claude-agent-sdk."""
    if _OVERRIDE:
        return Path(_OVERRIDE)
    spec = importlib.util.find_spec("claude_agent_sdk")
    assert spec, "claude-agent-sdk is missing: run the tests with `python3 scripts/check.py`"
    return Path(spec.origin).parent / "_bundled" / _PROGRAM


def older_binary():
    """A CLI that runs no mods, for the base layer. scripts/check.py fetches it."""
    if not OLDER_CLI.exists():
        pytest.skip("Claude Code 2.1.144 is missing: run scripts/check.py with npm on PATH")
    return OLDER_CLI


def is_pinned():
    """False when another version is under test, whose discovery rules may differ."""
    return not _OVERRIDE


@dataclass
class Run:
    requests: list
    session_id: str
    stdout: str
    stderr: str
    transcript: Path = None

    @property
    def listing_records(self):
        """The `skill_listing` attachments in the transcript."""
        lines = self.transcript.read_bytes().split(b"\n")
        found = [json.loads(line).get("attachment", {}) for line in lines if line]
        return [record for record in found if record.get("type") == "skill_listing"]


def claude(home, prompt="Hello.", *turns, args=(), resume=None, env=None, cwd=None, older=False):
    """One `claude -p` run, in which the model plays `turns`."""
    session_id = resume or str(uuid.uuid4())
    with ScriptedApi(turns) as api:
        done = home.run(
            older_binary() if older else binary(),
            *("-p", "--permission-mode", "default"),
            *("--resume" if resume else "--session-id", session_id),
            *args,
            stdin=prompt,
            cwd=cwd,
            env={
                "ANTHROPIC_BASE_URL": api.url,
                "ANTHROPIC_API_KEY": "dummy",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                **(env or {}),
            },
        )
    assert done.returncode == 0, done.stdout + done.stderr
    transcript = next(home.config.glob(f"projects/*/{session_id}.jsonl"), None)
    return Run(api.requests, session_id, done.stdout, done.stderr, transcript)
