"""Writing a view file. `tss.store.view` reads it."""

from __future__ import annotations

import os
from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate

from tss.common.stamps import ABSENT, Watch, grouped
from tss.host.listing import digest
from tss.skill import Skill
from tss.store.segment import Segment
from tss.store.view import MAGIC, pack_skill, seal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.store.view import Watched


def _commands(skills: Sequence[Skill]) -> dict[str, str]:
    typed = [s for s in skills if s.user_invocable and s.source != "builtin" and not s.stub]
    commands = {(s.alias or s.name).rpartition(":")[2]: s.name for s in typed if s.plugin}
    commands.update((s.alias, s.name) for s in typed if s.alias)
    for skill in skills:
        commands.pop(skill.name, None)
    commands.update((s.name, s.name) for s in typed)
    return commands


def _slots(keys: Iterable[str], rows: dict[str, int]) -> bytes:
    return array("i", [rows.get(key, -1) for key in keys]).tobytes()


def _watched(stamps: dict[str, int], exists: dict[str, bool]) -> Watched:
    stamped = {path: stamp for path, stamp in stamps.items() if stamp != ABSENT}
    absent = [path for path in stamps if path not in stamped]
    absent += (path for path, there in exists.items() if not there)
    return (
        grouped(stamped),
        [path for path, there in exists.items() if there],
        [path for path in absent if _is_a_path(path)],
    )


def _is_a_path(text: str) -> bool:
    """A plugin's JSON can name what no file could be called."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False


def view_bytes(
    key: str,
    skills: Sequence[Skill],
    offered: dict[str, Skill],
    watch: Watch,
    *,
    base: Segment | None,
    base_path: str,
    overlay: bytes,
    listing: bool,
) -> bytes:
    """`skills` is everything discovered. `offered` is by document key, and sorted by name."""
    rows = {document: number for number, document in enumerate(offered)}
    blocks = [seal(_watched(watch.files, {})), seal(_commands(skills)), seal(overlay)]
    blocks += map(pack_skill, offered.values())
    files_at, commands_at, overlay_at, *rows_at = accumulate(map(len, blocks), initial=0)
    header = {
        "key": key,
        "listing": listing,
        "listed_digest": digest(skill.name for skill in skills if not skill.unlisted),
        "names": "\n".join(skill.name for skill in offered.values()),
        "aliases": {skill.alias: skill.name for skill in offered.values() if skill.alias},
        "folders": _watched(watch.folders, watch.present),
        "base": base_path if base else "",
        "base_id": base.id if base else "",
        "base_slots": _slots(base.keys(), rows) if base else b"",
        "overlay_slots": _slots(Segment.from_bytes(overlay).keys(), rows) if overlay else b"",
        "files_at": files_at,
        "commands_at": commands_at,
        "overlay_at": overlay_at,
        "rows_at": array("q", rows_at).tobytes(),
    }
    return b"".join([MAGIC, seal(header), *blocks])
