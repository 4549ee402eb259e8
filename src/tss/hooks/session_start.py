"""SessionStart: the pointer, favourites, PATH, and a rebuild in the background when one is due."""

from __future__ import annotations

import os

from tss.common.files import read_or_none
from tss.context.wording import pointer
from tss.hooks.event import Event


def handle(event: Event) -> None:
    event.context.append(pointer(event.preferences.listing, event.has_stub()))
    if event.text("source") in ("clear", "compact"):
        event.ledger.reset()
    _extend_path(event.place.bin)

    # Imported only now, so that a broken search still leaves the pointer, and gets reported.
    __import__("tss.cli.tss_search")
    from tss.context import favourites
    from tss.host.usage import by_use, skill_usage
    from tss.store import background

    used = by_use(skill_usage(event.place))
    rows = event.current_skills(lambda view: favourites.choose(view, event.preferences.pins, used))
    if rows:
        event.context.append(favourites.as_text(rows))
    if background.is_due(event.place):
        background.start(event.place)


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
            with open(path, "ab") as file:
                file.write(line if present.endswith(b"\n") else b"\n" + line)
