"""The characters that the real CLI spends on skills, with stock settings and with tss."""

from __future__ import annotations

import json
import random
import uuid
from collections.abc import Sequence
from pathlib import Path

from bench.corpus import Query, Skill, install, load_queries, load_skills
from bench.homes import home_with
from bench.tables import print_table
from tests.support import installed
from tests.support.claude import MODEL_1M, MODEL_200K, binary, claude
from tests.support.home import Home
from tests.support.scripted_api import Request, call, strings

SIZES = (5, 50, 270, 1000, 2378)
WINDOWS = {"200k": MODEL_200K, "1M": MODEL_1M}
FULL_USE_PROMPTS = 8
FULL_USE_PINS = 5


def text_chars(request: Request) -> int:
    """All that the model reads."""
    return sum(map(len, strings([request.get(key) for key in ("system", "tools", "messages")])))


def json_chars(request: Request) -> int:
    parts = [request.get(key) for key in ("system", "tools", "messages")]
    return len(json.dumps(parts, ensure_ascii=False, separators=(",", ":")))


def last_request(home: Home, model: str, prompts: Sequence[str], *turns: dict) -> Request:
    """Of a conversation whose last prompt the model answers with `turns`."""
    session_id = None
    for number, prompt in enumerate(prompts, 1):
        played = turns if number == len(prompts) else ()
        run = claude(home, prompt, *played, args=["--model", model], resume=session_id)
        session_id = run.session_id
    return run.requests[-1]


def draws_an_offer(home: Home, prompt: str) -> bool:
    session_id = str(uuid.uuid4())
    done = installed.run_hook(home, "UserPromptSubmit", prompt=prompt, session_id=session_id)
    return bool(done.stdout)


def measure(skills: Sequence[Skill], queries: Sequence[Query]) -> tuple[list, list]:
    ids = {skill.id for skill in skills}
    asked = [query for query in queries if query.kind == "prompt" and query.relevant & ids]
    random.Random(0).shuffle(asked)

    def first_requests() -> dict[str, Request]:
        return {w: claude(home, args=["--model", m]).requests[0] for w, m in WINDOWS.items()}

    with home_with(skills) as home:
        home.add_program("claude", binary())
        stock = first_requests()
        installed.install(home, "--no-mod", timeout=600)
        base = first_requests()
        installed.install(home, "--mod", timeout=600)
        modded = first_requests()

        offered = (query.text for query in asked if draws_an_offer(home, query.text))
        prompts = [prompt for prompt, _ in zip(offered, range(FULL_USE_PROMPTS))]
        search = call("Skill", skill="tss", args=" ".join(prompts[0].split()[:12]))
        home.tss("pin", *(skill.id for skill in skills[:FULL_USE_PINS]))
        full = {w: last_request(home, m, prompts, search) for w, m in WINDOWS.items()}
        installed.uninstall(home)
        stock_full = {w: last_request(home, m, prompts) for w, m in WINDOWS.items()}

    spent, whole = [], []
    for window, request in stock.items():
        listing = len(request.listings[0])
        # Whatever else tss changes in a request is charged to it.
        with_tss = [
            listing + text_chars(ours[window]) - text_chars(theirs[window])
            for ours, theirs in ((modded, stock), (full, stock_full), (base, stock))
        ]
        label = [f"{len(skills):,}", window]
        spent.append([*label, *(f"{chars:,}" for chars in (listing, *with_tss))])
        whole.append([*label, *(f"{json_chars(each[window]):,}" for each in (stock, modded))])
    return spent, whole


def run(folder: Path, sizes: Sequence[int] = SIZES) -> None:
    skills, queries = load_skills(folder), load_queries(folder)
    labelled = sorted({id_ for query in queries for id_ in query.relevant})
    spent, whole = [], []
    for size in sizes:
        # Up to half of an install is skills that some query is about, so that it draws offers.
        wanted = random.Random(size).sample(labelled, min((size + 1) // 2, len(labelled)))
        rows = measure(install(skills, size, "context", wanted=frozenset(wanted)), queries)
        spent += rows[0]
        whole += rows[1]
    header = ["stock", "tss, at the start", "tss, in full use", "tss with no mod, at the start"]
    print_table("Characters spent on skills", ["skills", "window", *header], spent)
    print_table("The whole first request, as JSON", ["skills", "window", "stock", "tss"], whole)
