"""The small files that tss keeps for each conversation."""

from __future__ import annotations

import os

from tss.place import Place


def valid_id(session_id: object) -> str:
    """The id if it is safe as a file name, else ""."""
    if isinstance(session_id, str) and session_id.isascii() and len(session_id) <= 128:
        return session_id if session_id.replace("-", "").replace("_", "").isalnum() else ""
    return ""


def sessions_folder(place: Place) -> str:
    return os.path.join(place.cache, "sessions")


def session_file(place: Place, session_id: str, kind: str) -> str:
    return os.path.join(sessions_folder(place), f"{session_id}.{kind}")


def is_self_test() -> bool:
    """Install and doctor run the real hook, which must then leave nothing behind."""
    return os.environ.get("TSS_SELF_TEST") == "1"
