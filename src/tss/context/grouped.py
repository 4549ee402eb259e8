"""`tss-search --group`: the same hits, shown as an entry point and what supports it."""

from __future__ import annotations

from math import sqrt

from tss.common.text import inert
from tss.context.answers import cut_to_bytes
from tss.search.corpus import Corpus
from tss.search.results import Results
from tss.search.sentences import claims_and_disclaimers
from tss.search.terms import terms
from tss.skill import Skill

MAX_SUPPORTERS, MAX_SUPPORT_PLACE = 2, 20
# In the benchmark, 52% of the hits from the top hit's plugin reach this, and 13% of the others.
SUPPORT_COSINE = 0.13
_AVOID_HEADINGS = ("when not to use", "not use for", "not use when", "not use this", "not for")
MAX_AVOID_SENTENCES = 3
_REMARK_BYTES = 220


class Group:
    """The best hit and those that support it. It has no members if none does."""

    def __init__(self, corpus: Corpus, results: Results, bodies: list[str]) -> None:
        """`bodies` has each hit's instructions."""
        support = supporters(corpus, [hit.skill for hit in results.hits])
        places = [0, *support] if support else []
        self.members = [results.hits[place] for place in places]
        self._needs: dict[str, dict[str, str]] = {}
        self._avoid: dict[str, list[str]] = {}
        for place in places:
            skill = results.hits[place].skill
            if skill.needs:
                self._needs[skill.name] = skill.needs
            if sentences := avoid_sentences(skill.description, bodies[place]):
                self._avoid[skill.name] = sentences
        self._results = results

    def fields(self) -> dict[str, object] | None:
        if not self.members:
            return None
        entry, *support = (hit.skill.name for hit in self.members)
        fields = {"entry": entry, "support": support, "needs": self._needs, "avoid": self._avoid}
        return {key: value for key, value in fields.items() if value}

    def lines(self, entries: list[str]) -> list[str]:
        """The hits' entries, which start with the members', under their headings."""
        size = len(self.members)
        needs = {
            name: "; ".join(f"{key}: {value}" for key, value in fields.items())
            for name, fields in self._needs.items()
        }
        avoid = {name: " ".join(sentences) for name, sentences in self._avoid.items()}
        lines = ["Start with:", entries[0], "Supported by:", *entries[1:size]]
        lines += _section("Needs:", needs) + _section("Avoid:", avoid)
        if entries[size:]:
            lines += ["Other matches:", *entries[size:]]
        return lines


def _section(heading: str, texts: dict[str, str]) -> list[str]:
    remarks = (inert(f"{name}: {text}") for name, text in texts.items())
    lines = [cut_to_bytes(remark, _REMARK_BYTES) for remark in remarks]
    return [heading, *(f"  {line}" for line in lines)] if lines else []


def supporters(corpus: Corpus, skills: list[Skill]) -> list[int]:
    """The places of the first hits that are described like the top one."""
    found = [
        place
        for place, skill in enumerate(skills[1:MAX_SUPPORT_PLACE], start=1)
        if likeness(corpus, skills[0], skill) >= SUPPORT_COSINE
    ]
    return found[:MAX_SUPPORTERS]


def likeness(corpus: Corpus, one: Skill, other: Skill) -> float:
    """The cosine of two skills' names and descriptions, with each term weighed by its IDF."""
    ours, theirs = (set(terms(f"{skill.name} {skill.description}")) for skill in (one, other))

    def mass(held: set[str]) -> float:
        return sum(corpus.term_idf(term) ** 2 for term in sorted(held))

    shared = mass(ours & theirs)
    return shared and shared / sqrt(mass(ours) * mass(theirs))


def avoid_sentences(description: str, body: str) -> list[str]:
    """What a skill says it is not for: in its description, then in a "When not to use" list."""
    found = claims_and_disclaimers(description)[1]
    is_in_list = False
    for line in "\n".join(body.split("```")[::2]).replace("**", "").split("\n"):
        if is_in_list and line.startswith(("- ", "* ", "+ ")):
            found.append(line[2:].strip())
        elif line.startswith("#") or line.rstrip().endswith(":"):
            is_in_list = any(heading in line.lower() for heading in _AVOID_HEADINGS)
    return list(dict.fromkeys(found))[:MAX_AVOID_SENTENCES]
