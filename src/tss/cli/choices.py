"""What the picker offers, and in which order for what has been typed."""

from __future__ import annotations

from tss.agents.catalog import Catalog
from tss.common.text import flatten
from tss.frontmatter import read_body
from tss.inventory import Inventory
from tss.search.corpus import Corpus
from tss.search.rank import rank
from tss.search.weights import Document
from tss.skill import Skill, accepted_names
from tss.store.postings import Segment, build_segment
from tss.store.view import LiveSkills

MAX_RECENT = 20


class Choices:
    """Every skill that `/name` reaches, which is not the set that search offers the model."""

    def __init__(self, catalog: Catalog, inventory: Inventory) -> None:
        typeable = [
            skill
            for skill in inventory.skills
            if skill.person_can_run and not skill.stub and skill.name == flatten(skill.name)
        ]
        self.all = sorted(typeable, key=lambda skill: skill.name)
        self._place = catalog.place
        self._spellings = [_spellings(skill) for skill in self.all]
        self._corpus = _corpus(self.all, catalog.quick_skills())

        names = {skill.name for skill in self.all}
        pinned = [pin for pin in catalog.marks.pins if pin in names]
        # Why a skill is at the top of the opening list, in that list's order.
        self.tags = dict.fromkeys(pinned, "pinned")
        for name in _recently_used(catalog, self.all):
            self.tags.setdefault(name, "recent")

    def origin(self, skill: Skill) -> str:
        parts = [skill.source_in_words, skill.unlisted, skill.origin(self._place.short)]
        return ", ".join(dict.fromkeys(part for part in parts if part))

    def matching(self, text: str) -> list[Skill]:
        """Whole names, then name prefixes, then the ranker's hits, then names that hold `text`."""
        typed = "-".join(text.casefold().lstrip(" /@").split())
        if not typed:
            return self._opening_list()
        spellings = self._spellings
        hits = [row for row, _ in rank(self._corpus, text, operators=True).hits]
        within = [row for row, names in enumerate(spellings) if typed in " ".join(names)]
        whole = [row for row in within if typed in spellings[row]]
        whole.sort(key=lambda row: spellings[row][0] != typed)
        prefixed = [row for row in within if any(name.startswith(typed) for name in spellings[row])]
        return [self.all[row] for row in dict.fromkeys([*whole, *prefixed, *hits, *within])]

    def _opening_list(self) -> list[Skill]:
        """The pinned, the recently used, the others, and last the built-ins."""
        places = {name: number for number, name in enumerate(self.tags)}
        return sorted(
            self.all,
            key=lambda skill: (places.get(skill.name, len(places)), skill.source == "builtin"),
        )


def _spellings(skill: Skill) -> list[str]:
    """In lower case, the full name first."""
    names = (skill.name, skill.name.rpartition(":")[2], skill.alias.rpartition(":")[2])
    return [name.casefold() for name in names if name]


def _recently_used(catalog: Catalog, skills: list[Skill]) -> list[str]:
    names = accepted_names(skills)
    uses = catalog.agent.uses(catalog.place)
    last_used_ms = {spelling: last_ms for spelling, (_, last_ms) in uses.items()}
    newest_first = sorted(last_used_ms, key=last_used_ms.__getitem__, reverse=True)
    return [names[spelling] for spelling in newest_first if spelling in names][:MAX_RECENT]


def _corpus(skills: list[Skill], view: LiveSkills) -> Corpus:
    """The search cache already holds the offered skills. Only the rest are indexed here."""
    rows = {skill.name: row for row, skill in enumerate(skills) if skill.offered}
    moved = [rows.get(name, -1) for name in view.names]
    parts = [
        (segment, [moved[slot] if slot >= 0 else -1 for slot in slots])
        for segment, slots in view.corpus.parts
    ]
    rest = sorted(set(range(len(skills))) - set(moved))
    documents = (
        Document(s.name, s.name, s.description, read_body(s.path))
        for s in map(skills.__getitem__, rest)
    )
    extra = Segment.from_bytes(build_segment(documents))
    return Corpus([*parts, (extra, rest)], len(skills))
