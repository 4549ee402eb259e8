"""The quality tables, from the product's own builder and ranker."""

from __future__ import annotations

import random
import re
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from bench.baselines import BASELINES, DEPTH, Search
from bench.corpus import Query, Skill, install, installs, load_queries, load_skills
from bench.tables import print_table
from tss.search import groups
from tss.search.corpus import Corpus
from tss.search.fit import suggest
from tss.search.rank import rank
from tss.search.weights import Document
from tss.store.segment import Segment
from tss.store.segment_writer import build_segment

KINDS = ("prompt", "keywords", "task")
TYPICAL_INSTALL = 270
NONE_INSTALLS = 12
# Each query, with the place of its first right hit, or 0 when none is in the top ten.
Places = list[tuple[Query, int]]


class Product:
    """One segment for all skills, and live slots for each install, as the product keeps them."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        documents = (Document(s.id, s.id, s.description, s.body) for s in skills)
        self._segment = Segment.from_bytes(build_segment(documents))
        self._keys = self._segment.keys()

    def corpus(self, skills: Sequence[Skill]) -> Corpus:
        rows = {skill.id: row for row, skill in enumerate(skills)}
        return Corpus([(self._segment, [rows.get(key, -1) for key in self._keys])], len(skills))

    def search(self, skills: Sequence[Skill]) -> Search:
        corpus = self.corpus(skills)
        return lambda text: [
            skills[row].id for row, _ in rank(corpus, text, operators=True).hits[:DEPTH]
        ]


def run(folder: str | Path) -> None:
    skills, queries = load_skills(folder), load_queries(folder)
    product = Product(skills)
    methods = {**BASELINES, "tss": product.search}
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
    print_suggestions(product, skills, queries)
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


def _percent(outcomes: Iterable[object]) -> str:
    found = [bool(outcome) for outcome in outcomes]
    return f"{100 * sum(found) / len(found):.1f}" if found else "-"


def _cell(places: Iterable[tuple[Query, int]], *, mrr: bool = True) -> str:
    found = [place for _, place in places]
    cells = [_percent(0 < place <= depth for place in found) for depth in (1, 5)]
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
    ]
    rows = []
    for kind, label, change in changes:
        changed = [
            replace(query, text=change(query.text, random.Random(query.id)))
            for query in queries
            if query.kind == kind
        ]
        rows.append([kind, label, _cell(_places(product.search, [(skills, changed)]), mrr=False)])
    print_table("Typos and pasted code", ["queries", "change", "Hit@1 / Hit@5"], rows)


def print_suggestions(product: Product, skills: list[Skill], queries: list[Query]) -> None:
    prompts = [query for query in queries if query.kind == "prompt"]
    needless = [query for query in queries if query.kind == "none"]
    rows = []
    for size in (5, 30, TYPICAL_INSTALL, len(skills)):
        right, sizes, unserved, unasked = [], [], [], []
        for chosen, asked in installs(skills, prompts, size):
            corpus = product.corpus(chosen)
            for query in asked:
                offered = {chosen[row].id for row in suggest(corpus, query.text)}
                right.append(offered & query.relevant)
                sizes += [len(offered)] if offered else []
        for seed in range(NONE_INSTALLS if size < len(skills) else 1):
            chosen = install(skills, size, seed)
            corpus, sources = product.corpus(chosen), {skill.source for skill in chosen}
            unasked += [suggest(corpus, query.text) for query in needless]
            sample = prompts[seed % 4 :: 4]
            unserved += [suggest(corpus, q.text) for q in sample if q.source not in sources]
        mean_size = f"{sum(sizes) / max(len(sizes), 1):.1f}"
        rows.append([f"{size:,}", *map(_percent, (right, unasked, unserved)), mean_size])
    print_table(
        "Suggestions (% of prompts)",
        ["skills", "right skill offered", "offer on `none`", "offer, source absent", "offer size"],
        rows,
    )


def print_labels(product: Product, skills: list[Skill], queries: list[Query]) -> None:
    """How often a top hit is called weak, and how often a later hit is grouped with it."""
    weak: dict[str, list[bool]] = {"right": [], "wrong": [], "none": []}
    grouped: dict[bool, list[bool]] = {True: [], False: []}
    drawn = list(installs(skills, queries, TYPICAL_INSTALL, seeds=1))
    drawn.append((install(skills, TYPICAL_INSTALL, 0), [q for q in queries if q.kind == "none"]))
    for chosen, asked in drawn:
        corpus = product.corpus(chosen)
        vectors = groups.SkillVectors(corpus)
        for query in asked:
            ranking = rank(corpus, query.text, operators=True)
            hits = [chosen[row] for row, _ in ranking.hits[:5]]
            if not hits:
                continue
            verdict = "right" if hits[0].id in query.relevant else "wrong"
            weak[verdict if query.relevant else "none"].append(ranking.is_weak(ranking.hits[0][1]))
            if query.kind == "keywords":
                top, *rest = (vectors.of(hit.id, hit.description, hit.body) for hit in hits)
                for hit, vector in zip(hits[1:], rest):
                    is_close = groups.cosine(top, vector) >= groups.SUPPORT_COSINE
                    grouped[hit.pack == hits[0].pack].append(is_close)
    print_table(
        f"Weak matches and groups at {TYPICAL_INSTALL} skills",
        ["case", "%"],
        [
            ["a right top hit is called weak", _percent(weak["right"])],
            ["a wrong top hit is called weak", _percent(weak["wrong"])],
            ["the top hit for a `none` prompt is called weak", _percent(weak["none"])],
            ["a hit from the top hit's pack can support it", _percent(grouped[True])],
            ["a hit from another pack can support it", _percent(grouped[False])],
        ],
    )
