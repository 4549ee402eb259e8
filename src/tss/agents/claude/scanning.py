"""The scan that the store asks for: what is on disk, with what Claude Code has said it loaded."""

from __future__ import annotations

from typing import Any

from tss.agents.claude import stock
from tss.agents.claude.discovery import Discovery, discover
from tss.agents.claude.dormant import dormant_skills
from tss.agents.claude.fileless import recall
from tss.agents.claude.paths import PLUGIN_STUB_NAME
from tss.agents.claude.restrictions import covers_skill
from tss.agents.claude.settings import effective, merged
from tss.agents.claude.stock_text import HEADING
from tss.common.files import read_json_object
from tss.common.lightjson import as_object
from tss.common.text import flatten, inert, units
from tss.context.routes import SEARCH_TOOL
from tss.inventory import Inventory
from tss.place import Place
from tss.skill import Skill
from tss.store import preferences
from tss.store.conversation import Loaded
from tss.store.index_file import Index
from tss.store.refresh import Scanner


def scan(place: Place, index: Index, loaded: Loaded) -> Discovery:
    has_skill_tool = preferences.load_or_default(place).listing
    fileless = _fileless(place, index, loaded) if has_skill_tool else []
    discovery = discover(
        place,
        read=index.facts_of_file,
        added_dirs=loaded.folders,
        fileless=fileless,
        own_deny_rule=not has_skill_tool,
    )
    # A skill with `paths` loads once a matching file has been read. Only Claude Code knows when.
    woken = set()
    for skill in discovery.skills:
        if skill.unlisted == "conditional" and loaded.extra.keys() & {skill.name, skill.alias}:
            skill.unlisted, skill.user_invocable = "", True
            woken.update([skill.name, skill.alias])
    discovery.skills = [s for s in discovery.skills if s.path or s.name not in woken]

    for skill in discovery.skills:
        skill.stub = skill.stub or skill.name == PLUGIN_STUB_NAME
        if any(covers_skill(rule, skill) for rule in loaded.deny_rules):
            skill.denied = True
    return discovery


def _fileless(place: Place, index: Index, loaded: Loaded) -> list[Skill]:
    """Built-ins, and skills that only Claude Code has named, as those of `--plugin-dir`."""
    skills = []
    with_files = index.names_of_files() if loaded.extra else set()
    for skill in loaded.extra_skills():
        # An old transcript goes on naming a skill that has been deleted or switched off.
        is_gone = skill.source == "unknown" and skill.name in with_files
        if skill.source != "builtin" and not is_gone:
            skill.description = flatten(skill.description or index.text(skill.name, place.cwd))
            skill.listed = inert(skill.description)
            skills.append(skill)
    for name in index.builtins:
        skills.append(Skill(name, "builtin", flatten(index.text(name)), index.text(name)))
    return skills


def scan_dormant(place: Place, index: Index, loaded: Loaded) -> Inventory:
    live = scan(place, index, Loaded())
    skills = dormant_skills(place, live, index.facts_of_file)
    for skill in skills:
        skill.denied |= any(covers_skill(rule, skill) for rule in loaded.deny_rules)
    return Inventory(skills, live.watch)


def setup_notes(place: Place, discovery: Inventory) -> dict[str, Any]:
    """What `fitting` needs of the settings, which hooks are too quick to read."""
    assert isinstance(discovery, Discovery)
    layers = discovery.layers
    above_the_user = [layer for layer in layers if layer.scope != "user"]
    cap = int(stock.positive(effective(layers, stock.CAP_SETTING)[0])) or stock.STOCK_CAP
    outranking_cap = int(stock.positive(effective(above_the_user, stock.CAP_SETTING)[0]))
    listed = [skill for skill in discovery.skills if not skill.unlisted]
    names = (f"- {s.name} ({s.alias}): …" if s.alias else f"- {s.name}: …" for s in listed)
    return {
        "stub": next((skill.name for skill in listed if skill.stub and not skill.denied), ""),
        "subagents_without_search_tool": [
            agent.name for agent in discovery.agents if not agent.has_tool(SEARCH_TOOL)
        ],
        "cap": cap,
        "cap_without_tss": outranking_cap or _users_own_cap(place, cap),
        "names_chars": units("\n".join([HEADING, "", *names])),  # The listing under a cap of 1.
        "budget_fraction": stock.positive(effective(layers, stock.FRACTION_SETTING)[0]),
        "fixed_budget_chars": stock.positive(merged(layers, "env").get(stock.BUDGET_VARIABLE)),
    }


def _users_own_cap(place: Place, cap: int) -> int:
    """The cap in force, unless tss has set it. The receipt then has the one from before."""
    stored = as_object(read_json_object(place.receipt).get("settings"))
    if cap not in (1, preferences.load_or_default(place).cap):
        return cap
    return int(stock.positive(stored.get("cap_before"))) or stock.STOCK_CAP


SCANNER = Scanner(scan, scan_dormant, recall, setup_notes)
