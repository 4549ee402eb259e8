"""A search by the model, and a search that takes in dormant skills: those here but not live."""

from __future__ import annotations

import os

from tss.context.answers import MODEL_HITS, for_model
from tss.search.results import search
from tss.store.loaded import Loaded
from tss.store.view import JoinedSkills, LiveSkills, open_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tss.agents.catalog import Catalog
    from tss.agents.interface import Agent
    from tss.inventory import Inventory
    from tss.place import Place
    from tss.skill import Skill
    from tss.store.index_file import Index

SKILLS_OFF = "A flag or a setting has turned skills off here. Go on without a skill."
MAX_ANSWER_CHARS = 1800  # With all that the call adds to the conversation.
_CALL_CHARS = 100  # The call, and the frame around its result.
# A skill in one of these states is installed, and one command of the user's from being of use.
_WORTH_POINTING_TO = ("manual-only", "off", "plugin-disabled")


def answer_for_model(catalog: Catalog, query: str, frame_chars: int = 0) -> tuple[str, list[str]]:
    """The short answer, and every name in it."""
    live = catalog.skills()
    if live.skills_off:
        return SKILLS_OFF, []
    results = search(live, query, MODEL_HITS)
    has_strong_hit = any(not hit.weak for hit in results.hits)
    pointer = None if has_strong_hit else _dormant_match(catalog, live, query)
    room_chars = MAX_ANSWER_CHARS - _CALL_CHARS - frame_chars - len(query[:300])
    text = for_model(results, catalog.routes(), room_chars=room_chars, pointer=pointer)
    names = [hit.skill.name for hit in results.hits]
    return text, [*names, pointer.name] if pointer else names


def every_skill(catalog: Catalog, live: LiveSkills) -> JoinedSkills:
    """For `--all`: the live skills, and then the dormant ones."""
    scanner = _Dormant(catalog.agent, catalog.place)
    return JoinedSkills(live, _dormant_view(catalog, scanner, "dormant"))


def with_switched_off(catalog: Catalog, live: LiveSkills) -> JoinedSkills:
    """The live skills, and then those that are installed but kept from the model."""
    scanner = _Dormant(catalog.agent, catalog.place, _WORTH_POINTING_TO)
    return JoinedSkills(live, _dormant_view(catalog, scanner, "switched-off"))


def _dormant_match(catalog: Catalog, live: LiveSkills, query: str) -> Skill | None:
    skills = with_switched_off(catalog, live)
    if len(skills.names) == len(live.names):
        return None
    rules = catalog.loaded().deny_rules
    for hit in search(skills, query, 1).hits:
        skill = hit.skill
        if skill.how and not (hit.weak or skill.muted):
            return None if rules and catalog.agent.is_denied(skill, rules) else skill
    return None


def _dormant_view(catalog: Catalog, scanner: _Dormant, folder: str) -> LiveSkills:
    """These have an index and a cache of their own, so that plain searches never pay for them."""
    apart = catalog.place.moved(tools=os.path.join(catalog.place.cache, folder))
    skills = open_view(apart, "", every_file=True) if catalog.trusts_cache else None
    if skills is None:
        from tss.store.refresh import refresh  # Slow, and not needed while the view is fresh.

        skills = refresh(apart, scanner, Loaded()).live
    skills.is_muted = catalog.marks.is_muted
    return skills


class _Dormant:
    """Shows the store an agent's dormant skills as though they were live."""

    def __init__(self, agent: Agent, place: Place, states: tuple[str, ...] = ()) -> None:
        self._agent = agent
        self._place = place
        self._states = states  # None of them means all.

    def scan(self, place: Place, index: Index, loaded: Loaded) -> Inventory:
        """The live skills' files are the main index's business, both to read and to watch."""
        from tss.store.index_file import load

        main = load(self._place)
        main.index.files.update(index.files)
        inventory = self._agent.scan_dormant(self._place, main.index)
        paths = {skill.path for skill in inventory.skills}
        index.files = {path: entry for path, entry in main.index.files.items() if path in paths}
        inventory.skills = [
            skill
            for skill in inventory.skills
            if not skill.denied and skill.state in (self._states or [skill.state])
        ]
        for skill in inventory.skills:
            skill.unlisted = ""
        inventory.watch.files = {s.path: s.stamp for s in inventory.skills if s.path}
        inventory.watch.folders[self._place.index] = main.stamp
        return inventory

    def recall(self, place: Place, index: Index) -> list[str]:
        return []

    def setup_notes(self, place: Place, inventory: Inventory) -> dict[str, Any]:
        return {}
