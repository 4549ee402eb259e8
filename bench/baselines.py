"""Other ways to rank skills. Each takes an install and returns a search for the top ten ids."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import log

import bm25s

from bench.corpus import Skill
from tss.search.terms import terms
from tss.search.vocabulary import STOPWORDS

DEPTH = 10
Search = Callable[[str], list[str]]


def idf_keywords(skills: Sequence[Skill]) -> Search:
    """The sum of the IDFs of the query's stems that are in the name or description."""
    holders: dict[str, list[str]] = {}
    for skill in skills:
        for term in _counts(skill)[0].keys() | _counts(skill)[1].keys():
            holders.setdefault(term, []).append(skill.id)

    def search(text: str) -> list[str]:
        scores: Counter[str] = Counter()
        for term in sorted(set(terms(text)) & holders.keys()):
            scores.update(dict.fromkeys(holders[term], log(1 + len(skills) / len(holders[term]))))
        return _top(scores)

    return search


def bm25s_full_text(skills: Sequence[Skill]) -> Search:
    """bm25s with its defaults, on the whole file."""
    retriever = bm25s.BM25()
    retriever.index([_bm25s_file_tokens(skill) for skill in skills], show_progress=False)

    def search(text: str) -> list[str]:
        tokens = _bm25s_tokens(text)
        scores = retriever.get_scores(tokens) if tokens else []
        return _top({skill.id: score for skill, score in zip(skills, scores)})

    return search


def build_fts5(skills: Iterable[Skill], path: str = ":memory:") -> sqlite3.Connection:
    database = sqlite3.connect(path)
    with database:
        database.execute(
            "CREATE VIRTUAL TABLE skills"
            " USING fts5(id, description, body, tokenize='porter unicode61')"
        )
        database.executemany(
            "INSERT INTO skills VALUES (?, ?, ?)",
            ((skill.id, skill.description, skill.body) for skill in skills),
        )
    return database


def search_fts5(database: sqlite3.Connection, text: str) -> list[str]:
    """Any of the words or of the adjacent pairs, with weighted columns."""
    words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in STOPWORDS]
    phrases = dict.fromkeys(words + [f"{a} {b}" for a, b in zip(words, words[1:])])
    if not phrases:
        return []
    rows = database.execute(
        "SELECT id FROM skills WHERE skills MATCH ? ORDER BY bm25(skills, 4, 2, 0.3), id LIMIT ?",
        (" OR ".join(f'"{phrase}"' for phrase in phrases), DEPTH),
    )
    return [row[0] for row in rows]


def fts5(skills: Sequence[Skill]) -> Search:
    database = build_fts5(skills)
    return lambda text: search_fts5(database, text)


def d2(skills: Sequence[Skill]) -> Search:
    """The benchmark's `d2` recipe, on our terms: BM25F, plus 0.4 times that of adjacent pairs."""
    counts = [_counts(skill) for skill in skills]
    lengths = [(sum(name.values()), sum(body.values())) for name, _, body in counts]
    usual_name, usual_body = (sum(column) / len(skills) for column in zip(*lengths))
    norms = [(0.5 + 0.5 * n / usual_name, 0.25 + 0.75 * b / usual_body) for n, b in lengths]
    pair_weights = [_pair_weights(skill) for skill in skills]

    def saturated(frequencies: list[float], weight: float) -> dict[str, float]:
        held = {skill.id: tf for skill, tf in zip(skills, frequencies) if tf}
        idf = log(1 + (len(skills) - len(held) + 0.5) / (len(held) + 0.5))
        return {id_: weight * idf * tf / (tf + 5) for id_, tf in held.items()}

    @cache
    def term_scores(t: str) -> dict[str, float]:
        frequencies = [
            4 * name.get(t, 0) / name_norm + 2 * about.get(t, 0) + 0.3 * body.get(t, 0) / body_norm
            for (name, about, body), (name_norm, body_norm) in zip(counts, norms)
        ]
        return saturated(frequencies, 1)

    def search(text: str) -> list[str]:
        found = terms(text)
        scores: Counter[str] = Counter()
        for term in dict.fromkeys(found):
            scores.update(term_scores(term))
        for pair in dict.fromkeys(_pairs(found)):
            scores.update(saturated([weights.get(pair, 0) for weights in pair_weights], 0.4))
        return _top(scores)

    return search


BASELINES = {
    "IDF keywords": idf_keywords,
    "bm25s, full text": bm25s_full_text,
    "SQLite FTS5": fts5,
    "d2": d2,
}


def _top(scores: dict[str, float] | Counter[str]) -> list[str]:
    return sorted((i for i in scores if scores[i] > 0), key=lambda i: (-scores[i], i))[:DEPTH]


def _bm25s_tokens(text: str) -> list[str]:
    return bm25s.tokenize(text, return_ids=False, show_progress=False)[0]


@cache
def _bm25s_file_tokens(skill: Skill) -> list[str]:
    return _bm25s_tokens(skill.text)


@cache
def _counts(skill: Skill) -> list[Counter[str]]:
    return [Counter(terms(text)) for text in (skill.id, skill.description, skill.body)]


@cache
def _pair_weights(skill: Skill) -> dict[str, float]:
    headings = " ".join(re.findall(r"^#+ .*", skill.body, re.MULTILINE))
    weights: dict[str, float] = {}
    for text, weight in ((skill.id, 2), (skill.description, 2), (headings, 1.7), (skill.body, 0.3)):
        for pair in _pairs(terms(text)):
            weights[pair] = weights.get(pair, 0) + weight
    return weights


def _pairs(found: list[str]) -> list[str]:
    return [f"{a} {b}" for a, b in zip(found, found[1:])]
