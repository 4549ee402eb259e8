"""The quality tables, from the product's own builder and ranker."""

from __future__ import annotations

import random
import re
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench.baselines import BASELINES, DEPTH, Search
from bench.corpus import (
    TYPICAL_INSTALL,
    Query,
    Skill,
    install,
    installs,
    load_everyday,
    load_queries,
    load_skills,
)
from bench.product import Product
from bench.tables import percent, print_table
from tss.context.grouped import SUPPORT_COSINE, likeness
from tss.search.results import Ranking

KINDS = ("prompt", "keywords", "task")
EVERYDAY_KINDS = ("stranger", "foreign", "followup")
# Each query, with the place of its first right hit, or 0 when none is in the top ten.
Places = list[tuple[Query, int]]


def searcher(product: Product, skills: Sequence[Skill]) -> Search:
    installed = product.install(skills)
    return lambda text: [skills[row].id for row, _ in Ranking(installed.corpus, text).hits[:DEPTH]]


def run(folder: str | Path) -> None:
    skills, queries = load_skills(folder), load_queries(folder)
    product = Product(skills)
    methods = {**BASELINES, "tss": partial(searcher, product)}
    for size in (len(skills), TYPICAL_INSTALL):
        drawn = list(installs(skills, queries, size))
        places = {name: _places(method, drawn) for name, method in methods.items()}
        print_table(
            f"Ranking at {size:,} skills (Hit@1 / Hit@5 / MRR@10)",
            ["method", "all", *KINDS],
            (
                [name, _cell(found), *(_cell(p for p in found if p[0].kind == k) for k in KINDS)]
                for name, found in places.items()
            ),
        )
        if size == len(skills):
            _print_repositories(places["d2"], places["tss"])
    print_noise(product, skills, queries)
    print_everyday(product, skills, load_everyday(folder))
    print_labels(product, skills, queries)


def _places(
    method: Callable[[Sequence[Skill]], Search], drawn: Iterable[tuple[list[Skill], list[Query]]]
) -> Places:
    places = []
    for skills, queries in drawn:
        search = method(skills)
        for query in queries:
            right = (n for n, id_ in enumerate(search(query.text), 1) if id_ in query.relevant)
            places.append((query, next(right, 0)))
    return places


def _cell(places: Iterable[tuple[Query, int]], *, mrr: bool = True) -> str:
    found = [place for _, place in places]
    cells = [percent(0 < place <= depth for place in found) for depth in (1, 5)]
    if mrr and found:
        cells.append(f"{sum(1 / place for place in found if place) / len(found):.3f}")
    return " / ".join(cells)


def _print_repositories(*methods: Places) -> None:
    print_table(
        "By the repository that the queries come from (Hit@1 / Hit@5)",
        ["repository", "queries", "d2", "tss", "d2 without it", "tss without it"],
        (
            [
                source,
                sum(query.source == source for query, _ in methods[0]),
                *(
                    _cell((p for p in places if (p[0].source == source) == within), mrr=False)
                    for within in (True, False)
                    for places in methods
                ),
            ]
            for source in sorted({query.source for query, _ in methods[0]}, key=str.lower)
        ),
    )


def with_typo(text: str, generator: random.Random) -> str:
    """One letter dropped, added, changed or swapped, in a word of four letters or more."""
    words = list(re.finditer(r"[A-Za-z]{4,}", text))
    if not words:
        return text
    word = generator.choice(words)
    at = generator.randrange(word.start(), word.end() - 1)
    one, other = text[at : at + 2]
    letter = generator.choice(string.ascii_lowercase.replace(one.lower(), ""))
    edit = generator.choice([other, one + letter + other, letter + other, other + one])
    return text[:at] + edit + text[at + 2 :]


def with_cut_word(text: str, generator: random.Random) -> str:
    """One word of seven letters or more without its last two or three."""
    words = list(re.finditer(r"[A-Za-z]{7,}", text))
    if not words:
        return text
    end = generator.choice(words).end()
    return text[: end - generator.choice([2, 3])] + text[end:]


def print_noise(product: Product, skills: list[Skill], queries: list[Query]) -> None:
    blocks = [b for skill in skills for b in skill.body.split("```")[1::2] if 600 < len(b) < 3000]
    changes: list[tuple[str, str, Callable[[str, random.Random], str]]] = [
        ("keywords", "as written", lambda text, _: text),
        ("keywords", "one typo", with_typo),
        ("keywords", "one word cut off", with_cut_word),
        ("prompt", "as written", lambda text, _: text),
        ("prompt", "unrelated code, fenced", lambda text, g: f"{text}\n```{g.choice(blocks)}```"),
        ("prompt", "unrelated code, unfenced", lambda text, g: f"{text}\n{g.choice(blocks)}"),
        ("prompt", "the same, before the request", lambda text, g: f"{g.choice(blocks)}\n{text}"),
    ]
    rows = []
    for kind, label, change in changes:
        changed = [
            replace(query, text=change(query.text, random.Random(query.id)))
            for query in queries
            if query.kind == kind
        ]
        rows.append(
            [
                kind,
                label,
                _cell(_places(partial(searcher, product), [(skills, changed)]), mrr=False),
            ]
        )
    print_table("Typos and pasted code", ["queries", "change", "Hit@1 / Hit@5"], rows)


def print_everyday(product: Product, skills: list[Skill], queries: list[Query]) -> None:
    """A follow-up is searched for together with the message before it."""
    asked = [replace(query, text=f"{query.text} {query.before}") for query in queries]
    rows = []
    for size in (TYPICAL_INSTALL, len(skills)):
        places = _places(partial(searcher, product), installs(skills, asked, size))
        cells = [_cell(p for p in places if p[0].kind == kind) for kind in EVERYDAY_KINDS]
        rows.append([f"{size:,}", *cells])
    print_table("Everyday prompts (Hit@1 / Hit@5 / MRR@10)", ["skills", *EVERYDAY_KINDS], rows)


def print_labels(product: Product, skills: list[Skill], queries: list[Query]) -> None:
    """How often a top hit is called weak, and how often a later hit is grouped with it."""
    weak: dict[str, list[bool]] = {"right": [], "wrong": [], "none": []}
    grouped: dict[bool, list[bool]] = {True: [], False: []}
    drawn = list(installs(skills, queries, TYPICAL_INSTALL, seeds=1))
    drawn.append((install(skills, TYPICAL_INSTALL, 0), [q for q in queries if q.kind == "none"]))
    for chosen, asked in drawn:
        installed = product.install(chosen)
        corpus = installed.corpus
        for query in asked:
            ranking = Ranking(corpus, query.text)
            hits = [chosen[row] for row, _ in ranking.hits[:5]]
            if not hits:
                continue
            verdict = "right" if hits[0].id in query.relevant else "wrong"
            weak[verdict if query.relevant else "none"].append(ranking.is_weak(ranking.hits[0][1]))
            if query.kind == "keywords":
                top, *rest = (installed.skill(row) for row, _ in ranking.hits[:5])
                for hit, skill in zip(hits[1:], rest):
                    is_close = likeness(corpus, top, skill) >= SUPPORT_COSINE
                    grouped[hit.pack == hits[0].pack].append(is_close)
    print_table(
        f"Weak matches and groups at {TYPICAL_INSTALL} skills",
        ["case", "%"],
        [
            ["a right top hit is called weak", percent(weak["right"])],
            ["a wrong top hit is called weak", percent(weak["wrong"])],
            ["the top hit for a `none` prompt is called weak", percent(weak["none"])],
            ["a hit from the top hit's pack can support it", percent(grouped[True])],
            ["a hit from another pack can support it", percent(grouped[False])],
        ],
    )
