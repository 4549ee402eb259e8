"""What a conversation holds, by its transcript (Codex says "rollout"), and which skills it uses."""

from __future__ import annotations

import os

from tss.common.jsonl import lines_with, record_in
from tss.common.lightjson import as_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tss.common.jsonl import Record
    from tss.store.view import LiveSkills

_TAIL_BYTES = 32 << 20  # Far more than a context window holds.


def texts_in(record: Record, role: str) -> Iterator[str]:
    """Of a message, or of the messages that a compaction has kept."""
    payload = as_object(record.get("payload"))
    for item in payload.get("replacement_history") or [payload]:
        if item.get("role") == role:
            yield from (part.get("text", "") for part in item.get("content", ()))


def in_context(transcript: str, role: str, tail_bytes: int = _TAIL_BYTES) -> list[str]:
    """The messages of one role since the last compaction. Hooks speak as "developer"."""
    size = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
    markers = [f'"role":"{role}"'.encode(), b'"type":"compacted"']
    lines, _ = lines_with(transcript, markers, start=max(size - tail_bytes, 0), limit_bytes=size)
    texts: list[str] = []
    for record in map(record_in, lines):
        if record.get("type") == "compacted":
            texts.clear()
        texts += texts_in(record, role)
    return texts


def earlier_message(transcript: str, current: str) -> str:
    """Codex puts a tag or a heading before whatever it says in the user's name."""
    texts = reversed(in_context(transcript, "user", tail_bytes=1 << 20))
    return next((t for t in texts if t != current and not t.startswith(("<", "# AGENTS"))), "")


def skills_typed(live: LiveSkills, prompt: str) -> list[str]:
    """As `$name`."""
    words = {
        part.split()[0].rstrip(".,;:!?)]`'\"") for part in prompt.split("$")[1:] if part.strip()
    }
    return sorted(words.intersection(live.names))


def skills_read(live: LiveSkills, command: str, output: str) -> list[str]:
    """By their files, or with `--show`."""
    from tss.agents.history import steps_in_output, steps_in_reading  # Slow, and rarely needed.

    names = [found[0] for kind, found in steps_in_output(output) if kind == "skill"]
    folders = {found[0] for _, found in steps_in_reading(command)}
    by_folder: dict[str, str] = {}
    for skill in map(live.skill, range(len(live.names) if folders else 0)):
        folder = os.path.basename(os.path.dirname(skill.path or ""))
        if folder in folders and (folder not in by_folder or str(skill.path) in command):
            by_folder[folder] = skill.name
    return [*names, *by_folder.values()]
