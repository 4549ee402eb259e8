"""How skills relate to each other: which belong together, and what each says to avoid."""

from __future__ import annotations

from math import log, sqrt

from tss.search.corpus import Corpus, typical_share
from tss.search.sentences import sentences, split_disclaimer
from tss.search.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

MAX_SUPPORTERS = 2
MAX_CANDIDATES = 20
# The cosine is measured in docs/ranking.md.
SUPPORT_COSINE = 0.2
BODY_CHARS = 3000
BODY_WEIGHT = 0.3

MAX_AVOID_SENTENCES = 3
_AVOID_HEADINGS = ("when not to use", "not use for", "not use when", "not use this", "not for")
_BULLETS = ("- ", "* ", "+ ")
_SELF_REFERENCES = ("this skill", "this command")


def supporters(corpus: Corpus, texts: Sequence[tuple[str, str, str]]) -> list[int]:
    """The first hits that resemble the top one. Each text is a name, a description and a body."""
    if not texts:
        return []
    vectors = SkillVectors(corpus)
    top = vectors.of(*texts[0])
    found: list[int] = []
    for index, text in enumerate(texts[1 : MAX_CANDIDATES + 1], start=1):
        if len(found) < MAX_SUPPORTERS and cosine(top, vectors.of(*text)) >= SUPPORT_COSINE:
            found.append(index)
    return found


class SkillVectors:
    """Skills as TF-IDF vectors of unit length."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._idfs: dict[str, float] = {}

    def of(self, name: str, description: str, body: str) -> dict[str, float]:
        counts = _counts([(f"{name} {description}", 1.0), (body[:BODY_CHARS], BODY_WEIGHT)])
        for term in counts.keys() - self._idfs.keys():
            holders = len(self._corpus.holders(term))
            self._idfs[term] = self._corpus.idf(holders, typical_share(term))
        return _unit({term: log(1 + count) * self._idfs[term] for term, count in counts.items()})


def cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other[term] for term, weight in one.items() if term in other)


def avoid_sentences(description: str, body: str) -> list[str]:
    """The skill's own words on what it is not for, those of the description first."""
    found = [sentence for sentence in sentences(description) if split_disclaimer(sentence)[1]]
    found += _body_disclaimers(body)
    return list(dict.fromkeys(found))[:MAX_AVOID_SENTENCES]


def _body_disclaimers(body: str) -> list[str]:
    """Sentences about the skill's scope. "Do not use tabs" is an instruction, and is left out."""
    found = []
    opener = ""  # The heading or lead-in of a "when not to use" section, while inside one.
    for line in _unwrapped_lines(body):
        plain = line.replace("**", "").strip()
        text = plain.lstrip("#>-*+ ")
        is_item = plain.startswith(_BULLETS)
        if plain.startswith("#"):
            opener = plain if any(mark in text.lower() for mark in _AVOID_HEADINGS) else ""
        elif text.endswith(":") and not is_item:
            if _is_about_scope(text):
                opener = plain
            elif not opener.startswith("#"):
                opener = ""
        elif opener and (is_item or (opener[0] == "#" and text[:1].isalpha())):
            found.append(text)
        elif text and not plain.startswith("|"):
            opener = ""
            found += [sentence for sentence in sentences(text) if _is_about_scope(sentence)]
    return found


def _unwrapped_lines(body: str) -> list[str]:
    """The lines outside code blocks, with each wrapped paragraph or list item as one."""
    blocks: list[list[str]] = [[""]]
    for line in map(str.strip, "\n".join(body.split("```")[::2]).split("\n")):
        starts_block = line[:1] in "#|" or line.startswith(_BULLETS)
        if starts_block or blocks[-1][0][:1] in "#|":
            blocks.append([])
        blocks[-1].append(line)
    return [" ".join(block) for block in blocks]


def _is_about_scope(sentence: str) -> bool:
    before, clause = (half.lower() for half in split_disclaimer(sentence))
    if not clause:
        return "when not to use" in before
    if any(reference in before + clause for reference in _SELF_REFERENCES):
        return True
    opening = clause.replace(" it ", " ").replace(" this ", " ").replace("don't", "do not")
    return not before and opening.startswith(("do not use for", "do not use when", "not for"))


def _counts(weighted_texts: Iterable[tuple[str, float]]) -> dict[str, float]:
    counts: dict[str, float] = {}
    for text, weight in weighted_texts:
        for term in terms(text):
            counts[term] = counts.get(term, 0.0) + weight
    return counts


def _unit(vector: dict[str, float]) -> dict[str, float]:
    length = sqrt(sum(weight * weight for weight in vector.values()))
    return {term: weight / length for term, weight in vector.items()} if length else {}
