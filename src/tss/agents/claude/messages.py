"""Who wrote a message, and what a transcript says was asked last: by the user, or of a subagent."""

from __future__ import annotations

import os

from tss.common import lightjson
from tss.common.lightjson import as_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Claude Code submits other agents' messages and its own notices as prompts, each in a tag that
# starts a line: <agent-message>, <teammate-message>, <task-notification> and so on (2.1.358).
_RELAYED_TAGS = ("channel", "event", "relay", "system-note", "tick", "wake")
_RELAYED_TAG_ENDINGS = ("-activity", "-message", "-notification", "external-event")
# These hold what an editor, a hook or a local command adds to the user's words.
_ADDED_TAG_STARTS = ("bash-", "command-", "ide_", "local-command-", "system-reminder")
_MAX_TAGS = 50

AGENT_TOOLS = ("Agent", "Task")  # Task is its older name.
_DEFAULT_AGENT_TYPE = "general-purpose"
_CHUNK_BYTES = 1 << 17
_MAX_TAIL_BYTES = 4 << 20


def persons_words(message: str) -> str:
    """What a person typed in this message. "" if it comes from an agent or from Claude Code."""
    text = "\n" + message.strip()
    start = text.find("\n<")
    for _ in range(_MAX_TAGS):
        if start < 0:
            break
        tag, *_ = text[start + 2 : start + 60].replace(">", " ").split() or [""]
        before, closing, after = text[start:].partition(f"</{tag}>")
        is_relayed = tag in _RELAYED_TAGS or tag.endswith(_RELAYED_TAG_ENDINGS)
        # The user's own XML may have such a tag, but after a request. Claude Code's lead-ins
        # are like "Another Claude session sent a message:".
        if is_relayed and (
            start == 0 or " sent a message" in text[:start] or "from=" in before[:80]
        ):
            return ""
        if closing and tag.startswith(_ADDED_TAG_STARTS):
            text = f"{text[:start]}\n{after.lstrip()}"
            start = text.find("\n<", start)
        else:
            start = text.find("\n<", start + 1)
    return text.strip()


def typed_command(message: str) -> str:
    """`/pdf` for "/pdf a.pdf", and "" for a request, such as "/etc/hosts is empty"."""
    first, *_ = message.split(None, 1) or [""]
    return first if first.startswith("/") and "/" not in first[1:] else ""


def earlier_message(transcript: str, current: str) -> str:
    """What the user typed before `current`, or "" if the end of the transcript does not say."""
    for line in _lines_from_end(transcript, b'"user"'):
        # Quotes are escaped inside a JSON string, so a message cannot be taken for a tool's result.
        if b'"tool_result"' in line:
            continue
        record = _parsed(line)
        if record.get("isCompactSummary"):
            break
        if record.get("type") != "user" or record.get("isMeta") or record.get("isSidechain"):
            continue
        text = persons_words("\n".join(str(block.get("text", "")) for block in _blocks(record)))
        if text and text != current and not text.startswith("[Request interrupted"):
            return text
    return ""


def possible_tasks(transcript: str, agent_id: str, agent_type: str) -> dict[str, str]:
    """The tasks that a starting subagent may have been given, by the id of the tool call.

    SubagentStart names no call. One for a background agent is answered at once, with the agent's
    id. Otherwise it is one of the unanswered calls for this type in the model's last message.
    """
    answered = set()
    tasks: dict[str, str] = {}
    own_call = last_message = None
    for line in _lines_from_end(transcript, b'"tool_use'):
        record = _parsed(line)
        if record.get("type") == "assistant":
            message = as_object(record.get("message")).get("id")
            if last_message not in (None, message) and not own_call:
                break
            last_message = message
        for block in _blocks(record):
            call = str(block.get("tool_use_id") or block.get("id"))
            given = as_object(block.get("input"))
            if block.get("type") == "tool_result":
                answered.add(call)
                if as_object(record.get("toolUseResult")).get("agentId") == agent_id:
                    own_call = call
            elif block.get("name") in AGENT_TOOLS and isinstance(given.get("prompt"), str):
                if call == own_call:
                    return {call: given["prompt"]}
                if (
                    call not in answered
                    and given.get("subagent_type", _DEFAULT_AGENT_TYPE) == agent_type
                ):
                    tasks[call] = given["prompt"]
    return tasks


def _blocks(record: dict[str, Any]) -> list[dict[str, Any]]:
    content = as_object(record.get("message")).get("content")
    if isinstance(content, list):
        return [as_object(block) for block in content]
    return [{"text": content or ""}]


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        return as_object(lightjson.loads(line))
    except ValueError:  # Still being written.
        return {}


def _lines_from_end(path: str, marker: bytes) -> Iterator[bytes]:
    """The lines near the file's end that hold the marker, last first."""
    if not os.path.isfile(path):
        return
    try:
        with open(path, "rb") as file:
            position = file.seek(0, os.SEEK_END)
            stop = max(position - _MAX_TAIL_BYTES, 0)
            partial = b""
            while position > stop:
                size = min(_CHUNK_BYTES, position - stop)
                position = file.seek(position - size)
                lines = (file.read(size) + partial).split(b"\n")
                partial = lines.pop(0) if position else b""
                yield from (line for line in reversed(lines) if marker in line)
    except OSError:
        return
