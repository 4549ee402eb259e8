"""Transcripts in the two formats that the host writes."""

import json
from datetime import datetime, timezone


def listing_record(home, texts, *, names=True, initial=True, version="2.1.358", time=None):
    lines = [f"- {name}: {text}" if text else f"- {name}" for name, text in texts.items()]
    attachment = {
        "type": "skill_listing",
        "content": "\n".join(lines),
        "skillCount": len(texts),
        "isInitial": initial,
        **({"names": list(texts)} if names else {}),
    }
    return {
        "type": "attachment",
        "attachment": attachment,
        "cwd": str(home.cwd),
        "version": version,
        "timestamp": time or datetime.now(timezone.utc).isoformat(),
    }


def append(home, session_id, *records):
    path = home.config / "projects" / "proj" / f"{session_id}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def inside(session_id):
    """The environment of a Bash call in that conversation."""
    return {"CLAUDE_CODE_SESSION_ID": session_id}
