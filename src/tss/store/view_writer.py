"""Writing a view file. `tss.store.view` reads it."""

from __future__ import annotations

import io
import os
from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate

from tss.agents.claude import budget
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.listing import digest
from tss.agents.claude.settings import effective, merged
from tss.common.stamps import ABSENT, grouped
from tss.common.text import units
from tss.search.languages import languages
from tss.skill import Skill
from tss.store.blocks import pack_block
from tss.store.documents import Postings
from tss.store.segment import Segment
from tss.store.view import MAGIC, SOURCES, LiveSkills, pack_skill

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


def _about_the_setup(discovery: Discovery, *, listing: bool) -> dict[str, object]:
    """What hooks need to know of settings and subagents, which they are too quick to read."""
    layers = discovery.layers
    above_the_user = [layer for layer in layers if layer.scope != "user"]
    tools = ("Skill",) if listing else ("Bash", "PowerShell")
    return {
        "listing": listing,
        "skills_off": bool(discovery.skills_off),
        "has_stub": any(s.stub and not (s.unlisted or s.denied) for s in discovery.skills),
        "agents_without_skills": [
            agent.name for agent in discovery.agents if not any(map(agent.has_tool, tools))
        ],
        "outranking_cap": int(budget.positive(effective(above_the_user, budget.CAP_SETTING)[0])),
        "budget_fraction": budget.positive(effective(layers, budget.FRACTION_SETTING)[0]),
        "fixed_budget_chars": int(
            budget.positive(merged(layers, "env").get(budget.BUDGET_VARIABLE))
        ),
    }


def view_bytes(key: str, discovery: Discovery, postings: Postings, *, listing: bool) -> bytes:
    live, base, overlay = list(postings.live.values()), postings.base, postings.overlay
    listed = [skill for skill in discovery.skills if not skill.unlisted]
    # A skill that is listed but not live gets a row too, after the others.
    stored = {skill.name: skill for skill in [*live, *listed] if not skill.stub}
    row_of_name = {name: row for row, name in enumerate(stored)}
    row_of_key = {document: row for row, document in enumerate(postings.live)}
    order = array("i", [row_of_name[skill.name] for skill in listed if not skill.stub])
    blocks = [
        pack_block(_watched(discovery.watch.files, {})),
        pack_block(_commands(discovery.skills)),
        pack_block(overlay),
        pack_block(order.tobytes()),
        *map(pack_skill, stored.values()),
    ]
    files_at, commands_at, overlay_at, order_at, *rows_at = accumulate(map(len, blocks), initial=0)
    capped_lines = (f"- {s.name} ({s.alias}): …" if s.alias else f"- {s.name}: …" for s in listed)
    installed = [skill for skill in live if skill.source != "builtin"] or live
    header = {
        **_about_the_setup(discovery, listing=listing),
        "key": key,
        "names": "\n".join(skill.name for skill in live),
        "sources": bytes(SOURCES.index(skill.source) for skill in live),
        "aliases": {skill.alias: skill.name for skill in live if skill.alias},
        "languages": languages(skill.description for skill in installed),
        "listed_digest": digest(skill.name for skill in listed),
        "names_listing_chars": units("\n".join(capped_lines)),
        "folders": _watched(discovery.watch.folders, discovery.watch.present),
        "base": base.path if base else "",
        "base_id": base.id if base else "",
        "base_slots": _slots(base.keys(), row_of_key) if base else b"",
        "overlay_slots": _slots(Segment.from_bytes(overlay).keys(), row_of_key) if overlay else b"",
        "files_at": files_at,
        "commands_at": commands_at,
        "overlay_at": overlay_at,
        "order_at": order_at,
        "rows_at": array("q", rows_at).tobytes(),
    }
    return b"".join([MAGIC, pack_block(header), *blocks])


def unsearchable_view(discovery: Discovery, *, listing: bool) -> LiveSkills:
    """A view in memory and with no postings, for working out what an install would send."""
    live = {skill.name: skill for skill in discovery.skills if skill.is_live(listing=listing)}
    postings = Postings(dict(sorted(live.items())))
    return LiveSkills(io.BytesIO(view_bytes("", discovery, postings, listing=listing)))
