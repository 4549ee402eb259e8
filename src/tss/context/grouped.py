"""`tss-search --group`: the same hits, shown as an entry point and what supports it."""

from __future__ import annotations

from tss.common.text import inert
from tss.context.answers import cut_to_bytes
from tss.search.corpus import Corpus
from tss.search.results import Results, supporters
from tss.search.sentences import avoid_sentences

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
