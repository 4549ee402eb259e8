"""The tables for offers, from the code that the prompt hook runs."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from bench.corpus import (
    TYPICAL_INSTALL,
    Query,
    Skill,
    install,
    installs,
    load_everyday,
    load_extra,
    load_queries,
    load_skills,
)
from bench.product import Installed, Product
from bench.tables import percent, print_table
from tss.common.text import units
from tss.context import offers
from tss.context.routes import SEARCH_TOOL, Routes
from tss.search.chance import Candidate

SMALL_INSTALLS = (6, 30)
CHAT_INSTALLS = 4
IN_PAIRS = ", after another"
CHANCE_BANDS = (0.015, 0.1, 0.25, 0.5, 0.75, 1.01)
ROUTES = Routes(SEARCH_TOOL, "invoke it with the Skill tool")


@dataclass(frozen=True)
class Case:
    set: str
    size: int
    skills: Installed
    query: Query


@dataclass(frozen=True)
class Outcome:
    case: Case
    described: set[str]
    offered: set[str]
    chars: int
    chances: dict[str, float]


def run(folder: str | Path) -> None:
    print_tables([outcome(case) for case in load_cases(folder)])


def load_cases(folder: str | Path) -> list[Case]:
    skills = load_skills(folder)
    return cases_for(Product(skills), skills, prompt_sets(folder))


def prompt_sets(folder: str | Path) -> dict[str, list[Query]]:
    sets = defaultdict(list)
    sources = {"": load_queries(folder), "everyday ": load_everyday(folder), "extra ": load_extra()}
    for prefix, queries in sources.items():
        for query in queries:
            if query.kind not in ("keywords", "task"):
                sets[prefix + query.kind].append(query)
    # Chat must also stay quiet when it is read with the message before it.
    generator = random.Random(1)
    for name in [name for name in sets if name.endswith("none")]:
        chat = sets[name]
        sets[name + IN_PAIRS] = [replace(q, before=generator.choice(chat).text) for q in chat]
    return sets


def cases_for(
    product: Product, skills: Sequence[Skill], sets: dict[str, list[Query]]
) -> list[Case]:
    """Each prompt at each size, in installs that hold its skill or its lure."""
    set_of = {query: name for name, queries in sets.items() for query in queries}
    chat = [query for query in set_of if query.kind == "none"]
    asked = {
        replace(q, relevant=q.relevant or frozenset([q.lure])): q
        for q in set_of
        if q.kind != "none"
    }
    cases = []
    for size in (*SMALL_INSTALLS, TYPICAL_INSTALL, len(skills)):
        seeds = 3 if size == TYPICAL_INSTALL else 1
        drawn = [
            (chosen, [asked[query] for query in queries])
            for chosen, queries in installs(skills, list(asked), size, seeds=seeds)
        ]
        for seed in range(CHAT_INSTALLS if size < len(skills) else 1):
            drawn.append((install(skills, size, seed), chat))
        for chosen, queries in drawn:
            installed = product.install(chosen)
            cases += [Case(set_of[query], size, installed, query) for query in queries]
    return cases


def outcome(case: Case) -> Outcome:
    """A follow-up is credited with both turns' offers. Chat pays for its own turn only."""
    query, skills = case.query, case.skills
    earlier = offers.Offer(offers.read(skills, query.before), offers.Known(), ROUTES)
    known = offers.Known(told=_names(earlier.described), hinted=_names(earlier.named))
    offer = offers.Offer(offers.read(skills, query.text, lambda: query.before), known, ROUTES)
    described, named = _names(offer.described), _names(offer.named)
    if query.relevant:
        described |= _names(earlier.described)
        named |= _names(earlier.named)
    chances = {candidate.skill.name: candidate.chance for candidate in offer.chance.eligible}
    return Outcome(case, described, described | named, units(offer.text), chances)


def _names(candidates: list[Candidate]) -> set[str]:
    return {candidate.skill.name for candidate in candidates}


def print_tables(outcomes: Sequence[Outcome]) -> None:
    groups: dict[str, dict[int, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for found in outcomes:
        groups[found.case.set][found.case.size].append(found)
    sizes = sorted({found.case.size for found in outcomes})
    header = ["prompts", "count", *(f"{size:,} skills" for size in sizes)]
    requests, chat = [], []
    for name, by_size in sorted(groups.items()):
        largest = by_size[sizes[-1]]
        if largest[0].case.query.relevant:
            requests.append([name, len(largest), *(_served(by_size[size]) for size in sizes)])
        else:
            chat.append([name, len(largest), *(_cost(by_size[size]) for size in sizes)])
    print_table("The right skill (% offered / % described)", header, requests)
    print_table("No skill needed (% with any text / % described / mean characters)", header, chat)
    _print_calibration(found for found in outcomes if found.case.size >= TYPICAL_INSTALL)


def _served(outcomes: list[Outcome]) -> str:
    offered = percent(found.offered & found.case.query.relevant for found in outcomes)
    described = percent(found.described & found.case.query.relevant for found in outcomes)
    return f"{offered} / {described}"


def _cost(outcomes: list[Outcome]) -> str:
    drawn = percent(found.chars for found in outcomes)
    described = percent(found.described for found in outcomes)
    return f"{drawn} / {described} / {mean(found.chars for found in outcomes):.0f}"


def _print_calibration(outcomes: Iterable[Outcome]) -> None:
    estimates = [
        (chance, name in found.case.query.relevant)
        for found in outcomes
        for name, chance in found.chances.items()
    ]
    rows = []
    for low, high in zip(CHANCE_BANDS, CHANCE_BANDS[1:]):
        if band := [(chance, right) for chance, right in estimates if low <= chance < high]:
            chances, rights = zip(*band)
            label = f"{100 * low:g} to {min(100 * high, 100):g}"
            rows.append([label, len(band), f"{100 * mean(chances):.1f}", percent(rights)])
    print_table("Calibration (%)", ["chance", "candidates", "mean chance", "labelled right"], rows)
