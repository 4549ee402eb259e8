"""What happened in a conversation, read from the records of its transcript."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, NamedTuple

from tss.agents.claude.disk import entries
from tss.agents.claude.messages import AGENT_TOOLS
from tss.agents.claude.transcripts import Scan
from tss.common.lightjson import as_object

# Every record in which a skill or a subagent is run holds one of these.
RUN_MARKERS = (b'"commandName"', b"<command-name>", b'"subagent_type"')

_TYPED = re.compile(r"(?:<command-message>[^<]*</command-message>\s*)?<command-name>/([^<]+)<")


class Step(NamedTuple):
    # output: what a tool or a hook told the model. skill, subagent: the name of one that was run.
    kind: Literal["output", "skill", "subagent"]
    text: str


def steps_in(record: dict[str, Any]) -> Iterator[Step]:
    attachment = as_object(record.get("attachment"))
    if attachment.get("type") == "hook_additional_context":
        yield from (Step("output", text) for text in _texts(attachment.get("content")))

    content = as_object(record.get("message")).get("content")
    blocks = [as_object(block) for block in _as_list(content)]
    if record.get("type") == "assistant":
        for block in blocks:
            agent = as_object(block.get("input")).get("subagent_type")
            if block.get("name") in AGENT_TOOLS and isinstance(agent, str):
                yield Step("subagent", agent)
    elif record.get("type") == "user":
        for block in blocks:
            if block.get("type") == "tool_result":
                yield from (Step("output", text) for text in _texts(block.get("content")))
        result = as_object(record.get("toolUseResult"))
        if result.get("success") is True and isinstance(result.get("commandName"), str):
            yield Step("skill", result["commandName"].strip().lstrip("/"))
        for text in _texts(content):
            if typed := _TYPED.match(text):
                yield Step("skill", typed[1].strip())


def time_of(record: dict[str, Any]) -> float:
    """In seconds since 1970, or 0 for a record that has no time."""
    try:
        return datetime.fromisoformat(record["timestamp"].replace("Z", "+00:00")).timestamp()
    except (KeyError, AttributeError, ValueError, OverflowError, OSError):
        return 0


def start_time(transcript: str) -> float:
    """When the conversation began, or 0 if its first records do not say."""
    first_records = Scan(transcript, [b'"timestamp"'], limit_bytes=4096)
    return next((time_of(record) for _, _, record in first_records), 0)


def subagent_transcripts(transcript: str) -> list[str]:
    folder = os.path.join(transcript.removesuffix(".jsonl"), "subagents")
    return [entry.path for entry in entries(folder) if entry.name.endswith(".jsonl")]


def _as_list(content: object) -> list[Any]:
    return content if isinstance(content, list) else [content]


def _texts(content: object) -> list[str]:
    """The text in a string, a list of strings or a list of blocks."""
    texts = (as_object(item).get("text", item) for item in _as_list(content))
    return [text for text in texts if isinstance(text, str)]
