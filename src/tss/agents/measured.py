"""Which real conversation `tss stats`, `tss listing` and doctor go by."""

from __future__ import annotations

import os
from collections.abc import Iterable

from tss.agents.catalog import Catalog
from tss.inventory import Inventory
from tss.store.conversation import Conversation, latest_first


def conversations_since(catalog: Catalog, set_up_files: Iterable[str]) -> list[Conversation]:
    """Those that began after these files last changed: this folder's first, and the newest."""
    since_ms = _changed_ms(set_up_files)
    found = [each for each in latest_first(catalog.place) if each.started_ms > since_ms]
    return sorted(found, key=lambda each: each.cwd != catalog.place.cwd)


def still_holds(
    catalog: Catalog, inventory: Inventory, conversation: Conversation, folders: Iterable[str]
) -> bool:
    """Whether it is this conversation, or one in this folder with today's skills and pins."""
    marks = [*catalog.marks.written["pins"], *catalog.marks.written["mutes"]]
    files = [catalog.place.preferences, *{mark.file for mark in marks}, *folders]
    files += [skill.path for skill in inventory.skills if skill.path]
    is_unchanged = _changed_ms(files) < conversation.started_ms
    return conversation is catalog.conversation or (
        conversation.cwd == catalog.place.cwd and is_unchanged
    )


def _changed_ms(files: Iterable[str]) -> float:
    return max((os.path.getmtime(f) * 1000 for f in files if os.path.exists(f)), default=0)
