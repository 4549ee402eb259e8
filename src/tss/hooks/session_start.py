"""SessionStart: the note for where no mod runs, PATH, and a rebuild when one is due."""

from __future__ import annotations

import os

from tss.common.files import read_or_none, regular_only
from tss.common.stamps import stamp
from tss.hooks.event import Event
from tss.hooks.opening import Opening
from tss.store import cache, conversation


def handle(event: Event) -> None:
    source = event.text("source")
    event.conversation.note_start(event.place)
    if source in ("resume", "fork"):
        event.conversation.note_resume()
    else:
        event.ledger.reset()
        event.conversation.described = None
    try:
        _add_note(event)
    finally:
        conversation.save(event.place, event.conversation)
        _extend_path(os.environ.get("TSS_BIN") or event.place.bin)  # The copy that is running.
    if cache.rebuild_is_due(event.place):
        from tss.store.background import start_rebuild  # Slow: it brings in subprocess.

        start_rebuild(event.place)


def _add_note(event: Event) -> None:
    if not event.can_use_skills():
        return
    live = event.skills()
    note = Opening(event.place, event.preferences, live).note()
    shown = [live.named(name) for name in note.descriptions] if live else []
    if any(skill.path and stamp(skill.path) != skill.stamp for skill in shown):
        note = Opening(event.place, event.preferences, event.skills(every_file=True)).note()
    if note.text:
        event.context.append(note.text)
    if event.conversation.described is None:  # A resumed conversation keeps what it began with.
        event.conversation.described = list(note.descriptions)


def export_line(folder: str, *, windows: bool = os.name == "nt") -> bytes:
    if windows:  # Git Bash splits PATH at the drive's colon.
        drive, colon, rest = folder.replace("\\", "/").partition(":")
        folder = f"/{drive.lower()}{rest}" if colon else drive
    quoted = "'" + folder.replace("'", "'\\''") + "'"
    return os.fsencode(f'export PATH={quoted}:"$PATH"\n')


def _extend_path(folder: str) -> None:
    """The Bash tool sources this file before each command."""
    if path := os.environ.get("CLAUDE_ENV_FILE"):
        line, present = export_line(folder), read_or_none(path) or b"\n"
        if line not in present:
            with open(path, "ab", opener=regular_only) as file:
                file.write(line if present.endswith(b"\n") else b"\n" + line)
