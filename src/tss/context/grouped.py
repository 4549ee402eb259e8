"""`tss-search --group`: the same hits, shown as an entry point and what supports it."""

from __future__ import annotations

from tss.common.text import inert
from tss.context import results as output
from tss.search.corpus import Corpus
from tss.search.groups import avoid_sentences, supporters
from tss.search.results import Results

_REMARK_BYTES = 220


class Group:
    def __init__(self, corpus: Corpus, results: Results, bodies: list[str]) -> None:
        """`bodies` has each hit's instructions."""
        self._results = results
        skills = [hit.skill for hit in results.hits]
        texts = [(skill.name, skill.description, body) for skill, body in zip(skills, bodies)]
        support = supporters(corpus, texts) if len(skills) > 1 else []
        self._members = [0, *support] if support else []
        self.members = [results.hits[n] for n in self._members]  # The entry point comes first.
        self._needs = {skills[n].name: skills[n].needs for n in self._members if skills[n].needs}
        avoid = {skills[n].name: avoid_sentences(*texts[n][1:]) for n in self._members}
        self._avoid = {name: sentences for name, sentences in avoid.items() if sentences}

    def fields(self) -> dict[str, object] | None:
        if not self._members:
            return None
        entry, *support = (self._results.hits[n].skill.name for n in self._members)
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

    def as_text(self, *, listing: bool, more_hint: str) -> str:
        results, size = self._results, len(self._members)
        if not size:
            return output.as_text(results, listing=listing, more_hint=more_hint)
        order = self._members + [n for n in range(len(results.hits)) if n not in self._members]
        hits = [results.hits[n] for n in order]
        headings = {0: f"{output.RESULTS_HEAD}\nStart with:", 1: "Supported by:"}
        if size < len(hits):
            headings[size] = "Other matches:"
        needs = {
            name: "; ".join(f"{key}: {value}" for key, value in fields.items())
            for name, fields in self._needs.items()
        }
        avoid = {name: " ".join(sentences) for name, sentences in self._avoid.items()}
        return output.as_text(
            Results(hits, results.total, True, results.corrections),
            listing=listing,
            more_hint=more_hint,
            headings=headings,
            remarks={size: _section("Needs:", needs) + _section("Avoid:", avoid)},
        )


def _section(heading: str, texts: dict[str, str]) -> list[str]:
    remarks = (inert(f"{name}: {text}") for name, text in texts.items())
    lines = [output.cut_to_bytes(remark, _REMARK_BYTES) for remark in remarks]
    return [heading, *(f"  {line}" for line in lines)] if lines else []
