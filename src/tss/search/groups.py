"""Until `tss.context.grouped` imports these from `results` and `sentences`."""

from __future__ import annotations

from tss.search import results
from tss.search.corpus import Corpus
from tss.search.sentences import avoid_sentences as avoid_sentences
from tss.skill import Skill


def supporters(corpus: Corpus, texts: list[tuple[str, str, str]]) -> list[int]:
    return results.supporters(corpus, [Skill(name, "user", text, "") for name, text, _ in texts])
