"""What the picker offers, and in which order for what has been typed."""

from __future__ import annotations

from dataclasses import dataclass

from tss.common.text import flatten
from tss.host.access import origin, person_can_run, source_in_words
from tss.host.frontmatter import read_body
from tss.host.place import Place
from tss.search.corpus import Corpus
from tss.search.rank import rank
from tss.search.weights import Document
from tss.store.refresh import Catalogue
from tss.store.segment import Segment
from tss.store.segment_writer import build_segment


@dataclass(frozen=True)
class Choice:
    name: str
    description: str
    argument_hint: str
    origin: str
    builtin: bool
    spellings: tuple[str, ...]  # In lower case, the full name first.


class Choices:
    """Every skill that `/name` reaches, which is not the set that search offers the model."""

    def __init__(self, place: Place, catalogue: Catalogue) -> None:
        skills = [
            skill
            for skill in catalogue.discovery.skills
            if person_can_run(skill) and not skill.stub and skill.name == flatten(skill.name)
        ]
        skills.sort(key=lambda skill: skill.name)
        self.all = []
        for skill in skills:
            where = [source_in_words(skill), skill.unlisted, origin(place, skill)]
            names = (skill.name, skill.name.rpartition(":")[2], skill.alias.rpartition(":")[2])
            choice = Choice(
                skill.name,
                skill.description,
                flatten(skill.facts["argument_hint"]) if skill.facts else "",
                ", ".join(dict.fromkeys(filter(None, where))),
                skill.source == "builtin",
                tuple(dict.fromkeys(name.casefold() for name in names if name)),
            )
            self.all.append(choice)

        # The search cache already holds the offered skills. Only the rest are indexed here.
        view = catalogue.view
        rows = {skill.name: row for row, skill in enumerate(skills) if skill.offered}
        moved = [rows.get(name, -1) for name in view.names]
        parts = [
            (segment, [moved[slot] if slot >= 0 else -1 for slot in slots])
            for segment, slots in view.corpus.parts
        ]
        rest = sorted(set(range(len(skills))) - set(moved))
        documents = (
            Document(s.name, s.name, s.description, read_body(s.path, s.name))
            for s in map(skills.__getitem__, rest)
        )
        extra = Segment.from_bytes(build_segment(documents))
        self._corpus = Corpus([*parts, (extra, rest)], len(skills))

    def matching(self, text: str) -> list[Choice]:
        """Whole names, then name prefixes, then the ranker's hits, then names that hold `text`."""
        typed = "-".join(text.casefold().lstrip(" /@").split())
        if not typed:
            return sorted(self.all, key=lambda choice: choice.builtin)
        hits = [row for row, _ in rank(self._corpus, text, operators=True).hits]
        within = [
            row
            for row, choice in enumerate(self.all)
            if typed in choice.spellings[0] or typed in choice.spellings[-1]
        ]
        whole = [row for row in within if typed in self.all[row].spellings]
        whole.sort(key=lambda row: self.all[row].spellings[0] != typed)
        prefixed = [r for r in within if any(s.startswith(typed) for s in self.all[r].spellings)]
        return [self.all[row] for row in dict.fromkeys([*whole, *prefixed, *hits, *within])]
